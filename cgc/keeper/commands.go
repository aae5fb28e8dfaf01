package keeper

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"

	"agent-hud/cgc"
	"agent-hud/internal/watch"
)

// command does what a person or an agent asked for.
func (g *graph) command(req client.Request, note func(string)) (result client.Result, err error) {
	switch req.Op {
	case client.OpCall:
		if cgc.IsQuery(req.Call.Name) {
			return g.query(req.Call)
		}
		result.Answer, err = g.administer(req.Call)
	case client.OpStatus:
		g.status()
	case client.OpTools:
		err = g.withDatabase(func(*driver.Server) error { return nil }) // Its start records them.
	case client.OpCLI:
		result.Answer, err = g.errand(req.Command, note)
	case client.OpIndex, client.OpSync, client.OpRebuild:
		err = g.maintain(req.Op, note)
	default:
		err = fmt.Errorf("the running keeper is older than this agent-hud and does not know %q", req.Op)
	}
	result.Gate = g.rescan()
	return result, err
}

// status leaves it to the gate to tell of any fault.
func (g *graph) status() {
	if locked(g.k, func() bool { return g.db.writing }) {
		g.update(func() {
			if g.mem.Index.Status == "" {
				g.mem.Fault = cgc.ErrOtherRun
			}
		})
		watch.Nudge(g.checkDue)
	} else if g.claim(g.ctx, 0) == nil {
		defer g.db.turn.unlock()
		_ = g.confirm()
	}
}

// queue is claim for someone who is waiting.
func (g *graph) queue(note func(string)) error {
	if locked(g.k, func() bool { return g.db.writing }) {
		note("Waiting for the indexing that is under way…")
	}
	return g.claim(g.ctx, 0)
}

// maintain creates, syncs or rebuilds the index, if that is needed.
func (g *graph) maintain(what client.Op, note func(string)) error {
	if err := g.queue(note); errors.Is(err, cgc.ErrInService) && what != client.OpRebuild && g.rescan().State == cgc.Clean {
		return nil
	} else if err != nil {
		return err
	}
	defer g.db.turn.unlock()
	if err := g.probe(); err != nil {
		return err
	}
	runner, mem := g.snapshot()
	switch exists := mem.Index.Exists(); {
	case what == client.OpIndex && exists:
		note("This project is already indexed.")
		return nil
	case what != client.OpIndex && !exists:
		return cgc.ErrNoIndex
	case what == client.OpSync && g.rescan().State == cgc.Clean:
		return nil
	}
	if _, err := os.Lstat(filepath.Join(runner.Root, ".cgcignore")); err != nil && (what != client.OpSync || mem.Manual) {
		note("cgc will write .cgcignore into the project.")
	}
	kind := map[client.Op]cgc.State{client.OpIndex: cgc.Indexing, client.OpSync: cgc.Syncing, client.OpRebuild: cgc.Rebuilding}[what]
	note(string(kind) + "…")
	return g.refresh(g.ctx, kind, note)
}

// query answers from a graph that is as fresh as it can soon be made. The gate
// of the result is the worst that held while cgc worked.
func (g *graph) query(call cgc.Call) (result client.Result, err error) {
	g.freshen()
	runs := func() int { return locked(g.k, func() int { return g.runs }) }
	earlier, before := runs(), g.rescan()
	if before.State != cgc.Clean && before.State != cgc.Drift && !before.State.Running() {
		return result, before.Fault() // cgc would say that nothing calls anything.
	}
	err = g.withDatabase(func(server *driver.Server) (err error) {
		g.k.change(func() { g.db.warm = true })
		if result.Answer, err = server.Call(g.ctx, call); err != nil || g.db.Exclusive() || before.State != cgc.Clean {
			return err
		}
		// Any other cgc may have been writing meanwhile.
		runner, mem := g.snapshot()
		seen, err := runner.Probe(g.ctx, server)
		if mem.Index.After(seen).Status != cgc.Verified {
			before.State, before.Unverified = cgc.Drift, true
		}
		return err
	})
	if err != nil {
		watch.Nudge(g.checkDue)
		return result, err
	}
	switch result.Gate = g.rescan(); {
	case before.State != cgc.Clean:
		result.Gate = before
	case result.Gate.State == cgc.Clean && runs() != earlier:
		result.Gate.State = cgc.Syncing
	}
	return result, nil
}

// withDatabase is withServer for a caller that does not need the turn.
func (g *graph) withDatabase(use func(*driver.Server) error) error {
	runner, _ := g.snapshot()
	if exists, err := runner.CanProbe(); err != nil {
		return err
	} else if !exists {
		return cgc.ErrNoIndex
	}
	if holder := g.db.use(); holder.Locked || !holder.Shared && g.db.awaited(0) {
		return g.standBack(holder)
	}
	return g.db.withServer(g.ctx, runner, use)
}

// administer makes a call that is about the whole database, and may change any graph in it.
func (g *graph) administer(call cgc.Call) (answer cgc.Answer, err error) {
	use := func(server *driver.Server) (err error) {
		answer, err = server.Call(g.ctx, call)
		return err
	}
	if !cgc.Writes(call.Name) {
		err = g.withDatabase(use)
		return answer, err
	}
	if err := g.claim(g.ctx, 0); err != nil {
		return answer, err
	}
	defer g.db.turn.unlock()
	err = g.withDatabase(use)
	g.k.change(g.db.turnOver)
	return answer, errors.Join(err, g.confirm())
}

func (g *graph) errand(errand cgc.CLICommand, note func(string)) (answer cgc.Answer, err error) {
	runner, _ := g.snapshot()
	if !errand.Reads {
		return runner.Do(g.ctx, errand)
	}
	if err := g.queue(note); err != nil {
		return answer, err
	}
	defer g.db.turn.unlock()
	g.mend()
	if _, mem := g.snapshot(); mem.Fault.State != "" {
		return answer, mem.Fault
	} else if !mem.Index.Exists() {
		return answer, cgc.ErrNoIndex
	}
	err = g.db.withCommand(g.ctx, runner, func() (err error) {
		answer, err = runner.Do(g.ctx, errand)
		return err
	})
	return answer, err
}
