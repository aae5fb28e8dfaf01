package session

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"sort"
)

// idMap keeps a small value of fixed size for each of a session's tens of thousands
// of ids. Most are packed into bytes, which take a fraction of a map's memory, and
// which a checkpoint stores and loads as they are.
type idMap[V any] struct {
	Packed []byte // entries of a key and a value, sorted by key
	Recent map[uint64]V
}

const keySize = 8

func (*idMap[V]) entrySize() int { return keySize + binary.Size(new(V)) }

// search returns the place in packed of the first entry whose key is not smaller.
func search(packed []byte, size int, key uint64) (at int, found bool) {
	i, found := sort.Find(len(packed)/size, func(i int) int { return cmp.Compare(key, binary.BigEndian.Uint64(packed[i*size:])) })
	return i * size, found
}

func (m *idMap[V]) get(key uint64) (V, bool) {
	if value, ok := m.Recent[key]; ok || len(m.Packed) == 0 {
		return value, ok
	}
	var zero V
	at, found := search(m.Packed, m.entrySize(), key)
	if !found {
		return zero, false
	}
	value := new(V)
	_, _ = binary.Decode(m.Packed[at+keySize:], binary.BigEndian, value)
	return *value, true
}

func (m *idMap[V]) set(key uint64, value V) {
	// Packing copies everything, so it must get rarer as the map grows.
	if put(&m.Recent, key, value); len(m.Recent) > max(256, len(m.Packed)/512) {
		m.pack()
	}
}

func (m *idMap[V]) pack() {
	size, rest := m.entrySize(), m.Packed
	merged := make([]byte, 0, len(rest)+size*len(m.Recent))
	for _, key := range slices.Sorted(maps.Keys(m.Recent)) {
		at, replaces := search(rest, size, key)
		merged = binary.BigEndian.AppendUint64(append(merged, rest[:at]...), key)
		merged, _ = binary.Append(merged, binary.BigEndian, m.Recent[key])
		if rest = rest[at:]; replaces {
			rest = rest[size:]
		}
	}
	merged = append(merged, rest...)
	m.Packed = merged
	clear(m.Recent)
}
