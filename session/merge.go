package session

import (
	"cmp"
	"hash/fnv"
	"slices"
	"time"
)

// latest keeps the value with the newest time. The greater value wins a tie,
// so that the order of arrival never decides.
type latest[T cmp.Ordered] struct {
	At    time.Time
	Value T
}

func (l *latest[T]) set(at time.Time, value T) {
	if at.After(l.At) || at.Equal(l.At) && value > l.Value {
		l.At, l.Value = at, value
	}
}

// twoSourceCount counts things that both the hooks and the transcript tell of,
// with no id in common. Either may have missed some; neither invents any.
type twoSourceCount struct {
	FromHooks, FromTranscript map[uint64]struct{}
}

func (c *twoSourceCount) add(e Event) {
	if e.FromTranscript {
		put(&c.FromTranscript, hashID(e.ID), struct{}{})
	} else {
		put(&c.FromHooks, uint64(e.At.UnixNano()), struct{}{})
	}
}

func (c *twoSourceCount) count() int { return max(len(c.FromHooks), len(c.FromTranscript)) }

// hashID stands in for an id that is only compared: a long session has many.
func hashID(id string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(id))
	return h.Sum64()
}

// put makes the map if need be, so that the zero State is ready for use.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// insertRanked adds an item to a sorted list of limited length, unless it is there.
func insertRanked[T any](list []T, item T, limit int, compare func(a, b T) int) []T {
	if i, found := slices.BinarySearchFunc(list, item, compare); !found && i < limit {
		list = slices.Insert(list, i, item)
	}
	return list[:min(len(list), limit)]
}
