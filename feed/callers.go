package feed

import (
	"context"
	"slices"
	"sync/atomic"

	"agent-hud/cgc"
	"agent-hud/history/changes"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
)

// Much of a search for callers is spent waiting for the graph, so it rests less than git's status does.
const callersRestPerWork = 4

// callersReader finds the callers of what a turn changed. It has a goroutine of its own, so that the files never wait for the graph.
type callersReader struct {
	reread chan struct{}
	wanted atomic.Pointer[turnSet]

	// These belong to the feed's goroutine.
	graph     cgc.State
	turn      int
	found     []session.Caller
	truncated bool
}

type turnSet struct {
	*changes.Set
	turn int
}

// followCallers answers what the reader is asked, until ctx ends.
func (f *feed) followCallers(ctx context.Context) *callersReader {
	r := &callersReader{reread: make(chan struct{}, 1)}
	var answered *changes.Set
	var posted bool
	go runPaced(ctx, r.reread, callersRestPerWork, func() {
		set := r.wanted.Load()
		if set == nil || set.SameStates(answered) {
			return
		}
		found, truncated, err := set.FindCallers(ctx)
		if ctx.Err() == nil {
			store.Log("callers", err)
		}
		if answered = nil; found != nil {
			answered = set.Set
		}
		if found != nil || posted { // A post would draw a frame.
			posted = found != nil
			f.post(ctx, func() { r.turn, r.found, r.truncated = set.turn, found, truncated })
		}
	})
	return r
}

// ask takes a turn's changes, which are nil if they could not be read.
func (r *callersReader) ask(turn int, set *changes.Set) {
	if set != nil {
		r.wanted.Store(&turnSet{set, turn})
		watch.Nudge(r.reread)
	}
}

// see tries again when the graph's state changes, since it may be able to answer now.
func (r *callersReader) see(graph cgc.State) {
	if r != nil && graph != r.graph {
		r.graph = graph
		watch.Nudge(r.reread)
	}
}

// addTo returns a turn's changes with their callers. Those may be a little older, so it leaves out any that no longer fit the files.
func (r *callersReader) addTo(turn int, known *session.Changes) *session.Changes {
	if r == nil || known == nil || r.found == nil || r.turn != turn {
		return known
	}
	changed := map[string]bool{}
	for _, file := range known.Files {
		changed[file.Path] = true
	}
	with := *known
	with.Callers = slices.DeleteFunc(slices.Clone(r.found), func(c session.Caller) bool { return changed[c.Path] || !changed[c.DefinedIn] })
	with.CallersTruncated = r.truncated
	return &with
}
