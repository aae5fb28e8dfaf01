package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
)

func TestMapDoesEachItemOnceAndKeepsTheOrder(t *testing.T) {
	for _, count := range []int{0, 1, 2, 10_000} {
		items, want := make([]int, count), make([]int, count)
		for i := range items {
			items[i], want[i] = i, -i
		}
		var calls atomic.Int64
		got := Map(items, func(n int) int {
			calls.Add(1)
			return -n
		})
		if !slices.Equal(got, want) || int(calls.Load()) != count {
			t.Errorf("%d items: %d calls gave %v", count, calls.Load(), got)
		}
	}
}
