//go:build e2e

package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
	"github.com/tidwall/gjson"
)

// States collects the states that the workspace's gate record goes through,
// some of which are too short for a poll.
type States struct {
	r    *Rig
	mu   sync.Mutex
	seen []string
}

// GateStates follows the record from now on. It must exist.
func (r *Rig) GateStates() *States {
	r.t.Helper()
	read := func(path string) gjson.Result {
		raw, _ := os.ReadFile(path)
		return gjson.GetBytes(raw, "data.gate")
	}
	records, _ := filepath.Glob(filepath.Join(r.State, "graph/*/gate.json"))
	record := records[slices.IndexFunc(records, func(path string) bool { return read(path).Get("root").Str == r.Workspace })]
	watcher, err := fsnotify.NewWatcher()
	r.must(err)
	r.must(watcher.Add(filepath.Dir(record)))
	r.t.Cleanup(func() { _ = watcher.Close() })
	s := &States{r: r}
	go func() {
		for event := range watcher.Events {
			if event.Name == record {
				s.mu.Lock()
				s.seen = slices.Compact(append(s.seen, read(record).Get("state").Str))
				s.mu.Unlock()
			}
		}
	}()
	return s
}

// WaitFor waits until the gate has gone through these states in this order, and is in the last.
func (s *States) WaitFor(states ...string) {
	s.r.t.Helper()
	s.r.Eventually(fmt.Sprint("the states ", states), func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		left := states
		for _, state := range s.seen {
			if len(left) > 0 && state == left[0] {
				left = left[1:]
			}
		}
		if len(left) > 0 || s.seen[len(s.seen)-1] != states[len(states)-1] {
			return false
		}
		s.seen = nil
		return true
	})
}
