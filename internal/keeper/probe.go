package keeper

import (
	"context"
	"errors"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
)

// checkWhenDue confirms the index when an agent starts or takes a turn, and
// when a database that was taken comes free. Nothing else runs cgc unasked.
func (g *graph) checkWhenDue() {
	backoff := firstRetry
	stopWaiting := func() {}
	defer func() { stopWaiting() }()
	for {
		select {
		case <-g.ctx.Done():
			return
		case <-g.checkDue:
		}
		stopWaiting()
		if g.db.take(g.ctx) != nil {
			return
		}
		use, awaited := g.db.Use(), g.db.awaited(headStart)
		var err error
		if use.Locked || awaited {
			_ = g.standBack(use)
		} else if g.inDoubt(use) {
			_, err = g.probe()
			use = g.db.Use()
		}
		g.db.release()

		holder, unnamed := proc.Of(use.Holder)
		switch {
		case unnamed == nil:
			stopWaiting = g.checkAfter(holder.Wait)
		case use.Locked || errors.Is(err, cgc.ErrLocked):
			stopWaiting = g.checkIn(backoff)
			backoff = min(2*backoff, lastRetry)
		case awaited:
			stopWaiting = g.checkIn(serverLook)
		case err == nil:
			backoff = firstRetry
		}
	}
}

func (g *graph) checkIn(delay time.Duration) (stop func()) {
	timer := time.AfterFunc(delay, func() { wake(g.checkDue) })
	return func() { timer.Stop() }
}

func (g *graph) checkAfter(wait func(context.Context) error) (stop func()) {
	ctx, stop := context.WithCancel(g.ctx)
	go func() {
		if wait(ctx) == nil {
			wake(g.checkDue)
		}
	}()
	return stop
}

// standBack judges without touching the database, and says why it must.
func (g *graph) standBack(use cgc.Use) (reason error) {
	revision := g.db.Revision()
	g.update(func() {
		g.doubt = true
		g.locked = use.Locked && g.db.serves(use.Holder)
		reason = cgc.ErrInService
		if use.Locked && !g.locked {
			reason, g.mem.Fault = cgc.ErrLocked, cgc.ErrLocked
		} else if g.locked || g.answered {
			g.mem.Fault = cgc.Fault{} // Whatever was wrong, a server has opened it.
		}
		// A server also answers from an empty graph, so its word does not beat a
		// probe of the very same files.
		knownAbsent := g.mem.Index.Standing == cgc.Absent && g.mem.Index.Revision == revision
		if g.answered && !g.mem.Index.Exists() && !knownAbsent {
			g.mem.Index = cgc.Index{Standing: cgc.Unverified}
		}
	})
	return reason
}

// inDoubt reports whether a probe of the free database could tell us anything.
func (g *graph) inDoubt(use cgc.Use) (doubt bool) {
	revision := g.db.Revision()
	g.update(func() {
		filesTell := revision != "" && !use.Shared
		settled := g.mem.Index.Standing != "" && g.mem.Fault.State == "" && g.mem.Build == g.runner.Build()
		doubt = revision != g.mem.Index.Revision || g.mem.Fault.State == cgc.Busy || g.doubt && (!filesTell || !settled)
		g.doubt, g.locked = false, g.locked && doubt
	})
	return doubt
}

// probe asks cgc about the index. The caller has the turn.
func (g *graph) probe() (seen cgc.Sighting, err error) {
	runner, mem := g.snapshot()
	if build := runner.Build(); mem.Build != build {
		if mem.Version, err = runner.Version(g.ctx); err == nil {
			mem.Build = build
		}
	}
	if err == nil {
		g.db.read(func() { seen, err = runner.Probe(g.ctx, runner) })
	}
	if g.ctx.Err() != nil {
		return seen, g.ctx.Err() // Being cut short says nothing about the graph.
	}
	revision := g.db.Revision()
	g.update(func() {
		g.mem.Version, g.mem.Build, g.mem.Fault = mem.Version, mem.Build, cgc.Fault{}
		g.locked, g.answered = false, false
		if err != nil {
			g.mem.Fault = scrubbed(err)
		} else {
			g.mem.Index = g.mem.Index.After(seen)
		}
		if g.mem.Fault.State != cgc.Busy {
			g.mem.Index.Revision = revision
		}
	})
	if use := g.db.Use(); use.Locked {
		_ = g.standBack(use) // Someone opened it while cgc was starting.
	}
	return seen, err
}
