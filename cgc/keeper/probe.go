package keeper

import (
	"context"
	"errors"
	"time"

	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
	"agent-hud/internal/watch"
)

// checkWhenDue confirms the index when an agent starts or takes a turn, and
// when a database that was taken comes free. It never polls cgc.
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
		if g.db.turn.lock(g.ctx) != nil {
			return
		}
		var lead time.Duration
		if g.db.Lite() {
			lead = headStart
		}
		use := g.db.use()
		awaited := !use.Shared && g.db.awaited(lead)
		var err error
		if use.Locked || awaited {
			_ = g.standBack(use)
		} else if g.inDoubt() {
			err = g.probe()
			use = g.db.use()
		}
		g.db.turn.unlock()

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
			g.endStart()
		}
	}
}

func (g *graph) checkIn(delay time.Duration) (stop func()) {
	timer := time.AfterFunc(delay, func() { watch.Nudge(g.checkDue) })
	return func() { timer.Stop() }
}

func (g *graph) checkAfter(wait func(context.Context) error) (stop func()) {
	ctx, stop := context.WithCancel(g.ctx)
	go func() {
		if wait(ctx) == nil {
			watch.Nudge(g.checkDue)
		}
	}()
	return stop
}

// standBack judges without touching the database, and says why it must.
func (g *graph) standBack(use project.Use) (reason error) {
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
		knownAbsent := g.mem.Index.Status == cgc.Absent && g.mem.Index.Revision == g.db.revision()
		if g.answered && !g.mem.Index.Exists() && !knownAbsent {
			g.mem.Index = cgc.Index{Status: cgc.Unverified}
		}
	})
	return reason
}

// claim takes the turn on a database that we may open, once any agent's own
// server that is starting has gone first. On an error the turn is not taken.
func (g *graph) claim(ctx context.Context, lead time.Duration) error {
	for {
		if err := g.db.turn.lock(ctx); err != nil {
			return err
		}
		use := g.db.use()
		if use.Locked {
			defer g.db.turn.unlock()
			watch.Nudge(g.checkDue) // to wait for the holder
			return g.standBack(use)
		} else if use.Shared || !g.db.awaited(lead) {
			return nil
		}
		g.db.turn.unlock()
		if err := pause(ctx, serverLook); err != nil {
			return err
		}
	}
}

// confirm probes, unless the database's files show that nothing has changed.
func (g *graph) confirm() (err error) {
	g.k.change(func() { g.doubt = true })
	if g.inDoubt() {
		err = g.probe()
	}
	return err
}

// inDoubt reports whether a probe of the free database could tell us anything.
func (g *graph) inDoubt() (doubt bool) {
	g.update(func() {
		revision := g.db.revision()
		filesTell := revision != "" && g.db.Exclusive()
		settled := g.mem.Index.Status != "" && g.mem.Fault.State == "" && g.mem.Build == g.target.Build() && !g.mem.Manual
		doubt = revision != g.mem.Index.Revision || g.mem.Fault.State == cgc.Busy || g.doubt && (!filesTell || !settled)
		g.doubt, g.locked = false, g.locked && doubt
	})
	return doubt
}

// probe asks cgc about the index. The caller has the turn.
func (g *graph) probe() (err error) {
	var seen cgc.Probe
	runner, mem := g.snapshot()
	if build := g.target.Build(); mem.Build != build {
		if mem.Version, err = runner.Version(g.ctx); err == nil {
			mem.Build = build
		}
	}
	var exists bool
	if err == nil {
		exists, err = runner.CanProbe()
	}
	if exists {
		err = g.db.withServer(g.ctx, runner, func(server *driver.Server) (err error) {
			mem.Manual = !server.Incremental()
			seen, err = runner.Probe(g.ctx, server)
			return err
		})
	}
	if g.ctx.Err() != nil {
		return g.ctx.Err() // Being cut short says nothing about the graph.
	}
	g.update(func() {
		g.mem.Version, g.mem.Build, g.mem.Manual, g.mem.Fault = mem.Version, mem.Build, mem.Manual, cgc.Fault{}
		g.locked, g.answered = false, false
		if err != nil {
			g.mem.Fault = scrubbed(err)
		} else {
			g.mem.Index = g.mem.Index.After(seen)
		}
		if g.mem.Fault.State != cgc.Busy {
			g.mem.Index.Revision = g.db.revision()
		}
	})
	if use := g.db.use(); use.Locked {
		_ = g.standBack(use) // Someone opened it while cgc was starting.
	}
	return err
}
