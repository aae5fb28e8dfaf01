package cmd

import (
	"runtime"
	"runtime/debug"
)

// These heaps are large enough for a warm command on a year's history, or on 50 agents.
const (
	historyHeapMiB  = 40
	sessionsHeapMiB = 16
)

// paneGCPercent is a third of the usual, since there may be dozens of panes and each has little to do.
const paneGCPercent = 33

// delayFirstCollection lets a short command end before any garbage is collected. After one collection the pace is as usual.
func delayFirstCollection(heapMiB int) {
	const usualFirstHeapMiB = 4
	usual := debug.SetGCPercent(100 * heapMiB / usualFirstHeapMiB)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual) // A smaller object may never be freed.
}
