package cmd

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// These heaps are large enough for a warm command on a year's history, or on 50 agents.
const (
	historyHeapMiB  = 40
	sessionsHeapMiB = 16
)

// usualFirstHeapMiB is the size below which Go collects nothing. It scales with the collector's percentage.
const usualFirstHeapMiB = 4

// delayFirstCollection lets a short command end before any garbage is collected. After one collection the pace is as usual.
func delayFirstCollection(heapMiB int) {
	usual := debug.SetGCPercent(100 * heapMiB / usualFirstHeapMiB)
	afterCollection(func() { debug.SetGCPercent(usual) })
}

// keepHeapSmall allows a third of the usual garbage, since there may be dozens of panes and each has little to do.
// A heap below smallHeapMiB is still left alone, or it would be collected at every redraw.
func keepHeapSmall() {
	const smallHeapMiB, leastPercent = 6, 33
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	toSmallHeap := int(100*smallHeapMiB<<20/max(1, live[0].Value.Uint64())) - 100
	debug.SetGCPercent(max(leastPercent, min(toSmallHeap, 100*smallHeapMiB/usualFirstHeapMiB)))
	afterCollection(keepHeapSmall)
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([32]byte), func(do func()) { do() }, do) // A smaller object may never be freed.
}
