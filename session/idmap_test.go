package session

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestIDMapAgreesWithAMap(t *testing.T) {
	var got idMap[requestCost]
	want, random := map[uint64]requestCost{}, rand.New(rand.NewPCG(1, 2))
	for i := range 20_000 {
		key := hashID(strconv.Itoa(random.IntN(5000)))
		expected, known := want[key]
		if value, found := got.get(key); value != expected || found != known {
			t.Fatalf("step %d: got %v, %v; want %v, %v", i, value, found, expected, known)
		}
		want[key] = requestCost{Input: int32(i), Place: int32(-i)}
		got.set(key, want[key])
	}
	if len(got.Recent) > len(want)/10 {
		t.Errorf("%d of %d entries are not packed", len(got.Recent), len(want))
	}
}
