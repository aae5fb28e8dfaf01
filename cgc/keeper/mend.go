package keeper

import (
	"context"
	"time"

	"agent-hud/cgc/driver"

	"agent-hud/cgc"
)

// mostInARow ends a loop over drift that no run mends.
const mostInARow = 3

// due is the run that should start unasked, if any. The caller has the keeper's mutex.
func (g *graph) due() cgc.State {
	atStart, afterEdits := g.settings.Lifecycle.SyncOnStart, g.settings.Freshness.AutoSync
	wanted := !g.mem.Manual && (g.starting && atStart || afterEdits && (atStart || g.stirred))
	switch standing := g.mem.Index.Status; {
	case g.mem.Fault.State != "" || g.locked || g.run != "" || standing == "" || g.inARow >= mostInARow:
	case standing == cgc.Absent:
		if g.starting && g.settings.Lifecycle.AutoCreate && !g.runner.Intrusive() {
			return cgc.Indexing
		}
	case standing == cgc.Verified:
		if wanted && g.scanned && g.mendable {
			return cgc.Syncing
		}
	case wanted && g.reconciles < g.settings.Freshness.MaxSyncsPerSession:
		return cgc.Syncing
	}
	return ""
}

// endStart follows the check at a session's start, which may call for nothing.
func (g *graph) endStart() {
	if !locked(g.k, func() bool { return g.starting }) {
		return
	}
	g.rescan()
	g.k.change(func() {
		g.starting = g.due() != ""
		// Only `agent-hud mcp` stands in for a server that would have the database all along.
		served := g.k.hasTenant(func(t *tenant) bool { return t.graph == g && t.Session == "" })
		if served && !g.starting && g.settings.Freshness.AutoSync && !g.mem.Manual && g.mem.Index.Status == cgc.Verified {
			g.k.tasks.Go(g.prime)
		}
	})
}

// prime readies the server for the first edit.
func (g *graph) prime() {
	if g.claim(g.ctx, headStart) != nil {
		return
	}
	defer g.db.turn.unlock()
	runner, _ := g.snapshot()
	_ = g.db.withServer(g.ctx, runner, func(server *driver.Server) error { // A fault will show when it matters.
		g.k.change(func() { g.db.warm = true })
		return runner.Prime(g.ctx, server)
	})
}

// tenanted needs the keeper's mutex.
func (g *graph) tenanted() bool { return g.k.hasTenant(func(t *tenant) bool { return t.graph == g }) }

// mendWhenDue syncs after each burst of edits.
func (g *graph) mendWhenDue() {
	for {
		select {
		case <-g.ctx.Done():
			return
		case <-g.mendDue:
		}
		for first := time.Now(); time.Since(first) < longestBurst; {
			left := quiet - time.Since(locked(g.k, func() time.Time { return g.edited }))
			if left <= 0 || pause(g.ctx, left) != nil {
				break
			}
		}
		if locked(g.k, g.due) == "" || g.claim(g.ctx, headStart) != nil {
			continue
		}
		began := time.Now()
		g.mend()
		g.db.turn.unlock()
		// Resting as long as the run took leaves half the machine to an agent that edits without end.
		_ = pause(g.ctx, min(time.Since(began), longestRest))
	}
}

// mend makes the run that is due, if one still is once the index and the disk
// have been looked at. The caller has the turn.
func (g *graph) mend() {
	if g.confirm() != nil {
		return
	}
	g.rescan()
	ctx, abandon := context.WithCancel(g.ctx)
	defer abandon()
	var kind cgc.State
	g.k.change(func() {
		if kind = g.due(); kind == "" || g.holds == 0 {
			kind = ""
			return
		}
		if kind == cgc.Syncing && g.mem.Index.Status != cgc.Verified {
			g.reconciles++
		}
		g.inARow++
		g.holds++ // The run outlasts the agent that it began for.
		g.starting, g.db.abandon = false, abandon
	})
	if kind == "" {
		return
	}
	defer g.k.change(func() {
		g.db.abandon = nil
		g.k.drop(g)
	})
	_ = g.refresh(ctx, kind, func(string) {}) // The gate tells of any fault.
}

// freshen gives the graph a moment to catch up before a query.
func (g *graph) freshen() {
	limit := patience
	g.k.change(func() {
		g.stirred, g.inARow = true, 0
		if g.db.writing {
			limit = 0
		} else if g.mem.Index.Status == "" {
			limit = g.runner.Timeouts.Version + g.runner.Timeouts.Query
		}
	})
	if limit == 0 {
		return
	}
	waiting, done := context.WithTimeout(g.ctx, limit)
	g.k.tasks.Go(func() {
		defer done()
		if g.claim(waiting, 0) == nil {
			defer g.db.turn.unlock()
			g.mend()
		}
	})
	<-waiting.Done()
}
