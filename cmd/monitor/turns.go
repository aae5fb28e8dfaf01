package monitor

import (
	"context"
	"slices"
	"sync"

	"agent-hud/feed"
	"agent-hud/history/changes"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// turnRecorder has snapshots taken as turns start and end. Each session has a goroutine, so that a slow repository
// holds up no other.
type turnRecorder struct {
	workers map[string]*turnWorker
	running sync.WaitGroup
}

type turnWorker struct {
	lists chan []session.Summary // holds the latest only; nil once the session has left the list
	done  chan struct{}
}

func (r *turnRecorder) see(ctx context.Context, sessions []session.Summary) {
	if r.workers == nil {
		r.workers = map[string]*turnWorker{}
	}
	for _, s := range sessions {
		if last := r.workers[s.ID]; last == nil || last.lists == nil {
			r.workers[s.ID] = r.start(ctx, s.ID, last)
		}
	}
	for id, w := range r.workers {
		switch {
		case w.lists == nil:
			select {
			case <-w.done:
				delete(r.workers, id)
			default:
			}
		case indexOf(sessions, id) < 0:
			close(w.lists)
			w.lists = nil
		default:
			replace(w.lists, sessions)
		}
	}
	if sessions == nil {
		r.running.Wait()
	}
}

// start begins a session's worker. If the session has come back, it waits for the last one to finish.
func (r *turnRecorder) start(ctx context.Context, id string, last *turnWorker) *turnWorker {
	lists, done := make(chan []session.Summary, 1), make(chan struct{})
	r.running.Go(func() {
		defer close(done)
		if last != nil {
			<-last.done
		}
		var list []session.Summary
		for list = range lists {
			record(ctx, list[indexOf(list, id)], list)
		}
		// A headless agent leaves the list as its turn ends, so that end is in no list.
		if rec, err := registry.Load(id); err == nil && !rec.Found {
			if sum, err := feed.Summary(feed.Session(rec)); err == nil {
				record(ctx, sum, list)
			}
		}
	})
	return &turnWorker{lists, done}
}

func record(ctx context.Context, sum session.Summary, list []session.Summary) {
	store.Log("changes", changes.Record(ctx, sum, list))
}

func indexOf(sessions []session.Summary, id string) int {
	return slices.IndexFunc(sessions, func(s session.Summary) bool { return s.ID == id })
}
