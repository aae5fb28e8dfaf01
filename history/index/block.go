package index

import (
	"cmp"
	"encoding/binary"
	"slices"

	"agent-hud/session"
)

// A block is one session's requests on one UTC day, in order of time:
//
//	their number
//	each one's digest, in 7 bytes, so that a merge can search them without decoding the rest
//	for each: flags, the seconds since the previous one, four counts of tokens, and what the flags announce
//
// Numbers are varints. Cache reads are given as the difference from what the previous request left in the cache, which is often zero.

const (
	daySeconds = 24 * 60 * 60
	// Among a million requests, two share a digest of this size with a chance of one in 140,000.
	digestSize   = 7
	daySize      = 4
	blockKeySize = daySize + sessionKeySize
)

// The flags of a request. The common ones come first, to fit in one byte.
const (
	newModel = 1 << iota // its length and name follow
	allHourWrites
	someHourWrites // their number follows
	hostPriced     // the cost follows
	inherited
	longBeforeFile // beforeFile is maxBeforeFile
	fast
	usOnly
	searched // the number of searches follows
	unknownRate
	justBeforeFile // beforeFile follows
)

func requestDigest(host, id string) uint64 { return digest(host, id) >> (64 - 8*digestSize) }

func digestAt(b []byte) uint64 {
	return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[digestSize-4:]))<<(8*(digestSize-4))
}

// blockKey sorts by day, so that a range of days costs the same however long the history is.
type blockKey struct {
	day     int64
	session SessionKey
}

func (r *request) blockKey() blockKey { return blockKey{r.at / daySeconds, r.session} }

func (k blockKey) bytes() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, uint32(k.day)), uint64(k.session))
}

func (k blockKey) compare(other blockKey) int {
	return cmp.Or(cmp.Compare(k.day, other.day), cmp.Compare(k.session, other.session))
}

func blockKeyAt(key []byte) blockKey {
	return blockKey{int64(binary.BigEndian.Uint32(key)), sessionKeyAt(key[daySize:])}
}

func flagIf(set bool, flag uint64) uint64 {
	if set {
		return flag
	}
	return 0
}

func (s *spending) flags() uint64 {
	b := &s.billing
	all := b.HourWrites == s.usage.CacheWrite
	return flagIf(b.HourWrites != 0 && all, allHourWrites) | flagIf(b.HourWrites != 0 && !all, someHourWrites) |
		flagIf(s.hostPriced, hostPriced) | flagIf(b.Fast, fast) | flagIf(b.USOnly, usOnly) |
		flagIf(b.Searches != 0, searched) | flagIf(b.UnknownRate, unknownRate)
}

// appendBlock sorts the requests and encodes them.
func appendBlock(out []byte, key blockKey, requests []*request) []byte {
	slices.SortFunc(requests, func(a, b *request) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.digest, b.digest)) })
	out = binary.AppendUvarint(out, uint64(len(requests)))
	for _, r := range requests {
		out = binary.LittleEndian.AppendUint64(out, r.digest)[:len(out)+digestSize]
	}
	previous := &request{at: key.day * daySeconds}
	for _, r := range requests {
		flags := r.flags() | flagIf(r.inherited, inherited) | flagIf(r.model != previous.model, newModel) |
			flagIf(r.beforeFile == maxBeforeFile, longBeforeFile) | flagIf(r.beforeFile > 0 && r.beforeFile < maxBeforeFile, justBeforeFile)
		for _, n := range [...]int{int(flags), int(r.at - previous.at), r.usage.Input, r.usage.Output, r.usage.CacheWrite} {
			out = binary.AppendUvarint(out, uint64(n))
		}
		out = binary.AppendVarint(out, int64(r.usage.CacheRead-previous.usage.CacheRead-previous.usage.CacheWrite))
		if flags&newModel != 0 {
			out = append(binary.AppendUvarint(out, uint64(len(r.model))), r.model...)
		}
		if flags&someHourWrites != 0 {
			out = binary.AppendUvarint(out, uint64(r.billing.HourWrites))
		}
		if flags&hostPriced != 0 {
			out = binary.AppendUvarint(out, uint64(r.hostCost))
		}
		if flags&searched != 0 {
			out = binary.AppendUvarint(out, uint64(r.billing.Searches))
		}
		if flags&justBeforeFile != 0 {
			out = binary.AppendUvarint(out, uint64(r.beforeFile))
		}
		previous = r
	}
	return out
}

// blockReader decodes a block whose checksum was right.
type blockReader struct {
	digests, rest []byte
	offset        int // in rest
	// request is the one that next has just read.
	request
}

func readBlock(key blockKey, block []byte) blockReader {
	count, start := binary.Uvarint(block)
	end := start + int(count)*digestSize
	return blockReader{digests: block[start:end], rest: block[end:], request: request{session: key.session, at: key.day * daySeconds}}
}

func (b *blockReader) number() int {
	for n, shift := 0, 0; ; shift += 7 {
		c := b.rest[b.offset]
		b.offset++
		if n |= int(c&0x7f) << (shift & 63); c < 0x80 {
			return n
		}
	}
}

func (b *blockReader) next() bool {
	if b.offset == len(b.rest) {
		return false
	}
	b.digest, b.digests = digestAt(b.digests), b.digests[digestSize:]
	flags := b.number()
	b.at += int64(b.number())
	b.usage.CacheRead += b.usage.CacheWrite
	b.usage.Input, b.usage.Output, b.usage.CacheWrite = b.number(), b.number(), b.number()
	zigzag := b.number()
	b.usage.CacheRead += int(uint(zigzag)>>1) ^ -(zigzag & 1)
	b.billing = session.Billing{Fast: flags&fast != 0, USOnly: flags&usOnly != 0, UnknownRate: flags&unknownRate != 0}
	b.inherited, b.beforeFile = flags&inherited != 0, 0
	b.hostPriced, b.hostCost = flags&hostPriced != 0, 0
	if flags&newModel != 0 {
		size := b.number()
		b.model = string(b.rest[b.offset:][:size])
		b.offset += size
	}
	if flags&allHourWrites != 0 {
		b.billing.HourWrites = b.usage.CacheWrite
	} else if flags&someHourWrites != 0 {
		b.billing.HourWrites = b.number()
	}
	if b.hostPriced {
		b.hostCost = session.Money(b.number())
	}
	if flags&searched != 0 {
		b.billing.Searches = b.number()
	}
	if flags&longBeforeFile != 0 {
		b.beforeFile = maxBeforeFile
	} else if flags&justBeforeFile != 0 {
		b.beforeFile = uint16(b.number())
	}
	return true
}
