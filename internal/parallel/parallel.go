// Package parallel spreads many small jobs over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// workerLimit is about where more threads cost more to start than they save.
const workerLimit = 8

// Map returns the result of do for each item, in the order of the items.
func Map[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < len(items); i = int(taken.Add(1)) - 1 {
			results[i] = do(items[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), workerLimit, len(items)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return results
}
