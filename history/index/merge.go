package index

import (
	"maps"
	"math"
	"slices"
)

// replySeconds is far more than lies between the first and the last record of one reply.
const replySeconds = 6 * 60 * 60

const filterWords = 1 << 14

func filterBit(digest uint64) (word, bit uint64) {
	return digest >> 6 % filterWords, 1 << (digest % 64)
}

// merger adds requests to the index, so that each is in exactly one block.
type merger struct {
	table table
	// fresh has the requests to add, by digest.
	fresh map[uint64]*request
	// filter has a bit set for each fresh digest. It rules out most others far more quickly than the map.
	filter *[filterWords]uint64
	// blocks has what is to be written.
	blocks map[blockKey][]*request
}

func (t *tables) mergeRequests(readings []*reading) error {
	count := 0
	for _, r := range readings {
		count += len(r.requests)
	}
	if count == 0 {
		return nil
	}
	m := merger{t.requests, make(map[uint64]*request, count), new([filterWords]uint64), map[blockKey][]*request{}}
	// A copy is never older than its original. So for a session that has only grown, the past need not be searched.
	unique, since := make([]*request, 0, count), int64(math.MaxInt64)
	for _, reading := range readings {
		if reading.mayHaveCopies && len(reading.requests) > 0 {
			since = 0
		}
		for i := range reading.requests {
			r := &reading.requests[i]
			if first := m.fresh[r.digest]; first != nil {
				first.merge(r)
			} else {
				m.fresh[r.digest], unique = r, append(unique, r)
				word, bit := filterBit(r.digest)
				m.filter[word] |= bit
			}
			since = min(since, max(0, r.at-replySeconds))
		}
	}
	if err := m.table.scan(blockKey{day: since / daySeconds}.bytes(), nil, m.search); err != nil {
		return err
	}
	if err := m.place(unique); err != nil {
		return err
	}
	return m.write()
}

// search decodes a block if it has one of the fresh requests.
func (m *merger) search(key, block []byte) error {
	at := blockKeyAt(key)
	for digests := readBlock(at, block).digests; len(digests) > 0; digests = digests[digestSize:] {
		stored := digestAt(digests)
		if word, bit := filterBit(stored); m.filter[word]&bit != 0 && m.fresh[stored] != nil {
			m.decode(at, block)
			break
		}
	}
	return nil
}

// decode merges a block's requests into the fresh ones, and keeps the others to be written again.
func (m *merger) decode(key blockKey, block []byte) {
	var others []*request
	for b := readBlock(key, block); b.next(); {
		if fresh := m.fresh[b.digest]; fresh != nil {
			fresh.merge(&b.request)
		} else {
			others = append(others, new(b.request))
		}
	}
	m.blocks[key] = others
}

// place adds each request to its block.
func (m *merger) place(requests []*request) error {
	for len(requests) > 0 {
		key, run := requests[0].blockKey(), 1
		for run < len(requests) && requests[run].blockKey() == key {
			run++
		}
		if _, decoded := m.blocks[key]; !decoded {
			if block, err := m.table.get(key.bytes()); err != nil {
				return err
			} else if block != nil {
				m.decode(key, block)
			}
		}
		m.blocks[key], requests = append(m.blocks[key], requests[:run]...), requests[run:]
	}
	return nil
}

func (m *merger) write() (err error) {
	var block []byte
	for _, key := range slices.SortedFunc(maps.Keys(m.blocks), blockKey.compare) {
		if requests := m.blocks[key]; len(requests) == 0 {
			err = m.table.remove(key.bytes())
		} else {
			block = appendBlock(block[:0], key, requests)
			err = m.table.put(key.bytes(), block)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
