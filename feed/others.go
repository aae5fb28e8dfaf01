package feed

import (
	"cmp"
	"context"
	"math"
	"slices"

	"agent-hud/fifo"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
)

// others follows the live sessions beside the one on show. It watches their
// journals, and leaves each FIFO to that session's own pane.
type others struct {
	prices *price.Table
	byID   map[string]*other
}

type other struct {
	reader
	journal fifo.Tail
	leave   scope
}

// Sessions sums up every live session, those that wait first.
func Sessions() []session.Summary {
	return (&others{prices: price.Load()}).read(context.Background(), "", nil)
}

// read catches up with each live session but one. If died is set, it is called
// when an agent ends.
func (o *others) read(ctx context.Context, except string, died func()) []session.Summary {
	live, summaries := map[string]*other{}, []session.Summary{}
	for _, rec := range registry.Live() {
		if rec.ID == except || live[rec.ID] != nil || ctx.Err() != nil {
			continue
		}
		s := o.byID[rec.ID]
		if s == nil {
			s = &other{reader: reader{id: rec.ID, caughtUp: true, state: session.Brief()}, journal: fifo.Tail{Path: fifo.ForSession(rec.ID).Journal()}}
		}
		if live[rec.ID] = s; s.identify(o.prices) && died != nil {
			waiting := s.leave.renew(ctx)
			go func() {
				if rec.Process.Wait(waiting) == nil {
					died()
				}
			}()
		}
		store.Log("feed", s.catchUp(&s.journal))
		if sum := s.summary(); sum.Phase != session.Ended {
			summaries = append(summaries, sum)
		}
	}
	for id, s := range o.byID {
		if live[id] == nil && s.leave.cancel != nil {
			s.leave.cancel()
		}
	}
	o.byID = live
	// The rest keep their places, so that a key goes on meaning the same session.
	slices.SortFunc(summaries, func(a, b session.Summary) int {
		return cmp.Or(cmp.Compare(waitingSince(a), waitingSince(b)), a.Began.Compare(b.Began), cmp.Compare(a.ID, b.ID))
	})
	return summaries
}

func waitingSince(s session.Summary) int64 {
	if s.Phase != session.Waiting {
		return math.MaxInt64
	}
	return s.Since.UnixNano()
}

// paths lists what read looks at.
func (o *others) paths() []string {
	paths := []string{registry.LiveDir()}
	for _, s := range o.byID {
		if paths = append(paths, s.journal.Path); s.source != nil {
			paths = append(paths, s.source.Paths()...)
		}
	}
	return paths
}

// followOthers keeps f.others current for as long as one session is on show.
func (f *feed) followOthers(ctx context.Context) {
	following, except, reread := f.leaveOthers.renew(ctx), f.session.id, make(chan struct{}, 1)
	f.rereadOthers = reread
	f.others = slices.DeleteFunc(slices.Clone(f.others), func(s session.Summary) bool { return s.ID == except })
	go repeat(following, reread, func() {
		f.reading.Lock()
		defer f.reading.Unlock()
		known := f.rest.paths()
		summaries := f.rest.read(ctx, except, func() { f.post(ctx, func() { watch.Nudge(f.rereadOthers) }) })
		paths := f.rest.paths()
		f.post(following, func() {
			f.others = summaries
			if f.watches.Watch(othersChanged, paths...); len(paths) > len(known) {
				watch.Nudge(reread) // for what happened before the watch began
			}
		})
	})
}
