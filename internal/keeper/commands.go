package keeper

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/store"
)

// command does what a person or an agent asked for, and returns any answer.
func (g *graph) command(req request, note func(string)) (string, error) {
	if writing := g.db.isWriting(); writing && req.Op == opStatus {
		g.update(func() {
			if g.mem.Index.Standing == "" {
				g.mem.Fault = cgc.ErrOtherRun
			}
		})
		return "", nil
	} else if writing {
		note("Waiting for the indexing that is under way…")
	}
	if err := g.db.take(g.ctx); err != nil {
		return "", err
	}
	defer g.db.release()
	use := g.awaitServer()
	if use.Locked {
		wake(g.checkDue) // to wait for the holder
		reason := g.standBack(use)
		if req.Op == opStatus || req.Op != opAnalyze && g.rescan().State == cgc.Clean {
			return "", nil
		}
		return "", reason
	}

	switch req.Op {
	case opStatus:
		_ = g.confirm(use) // The gate tells of any fault.
		return "", nil
	case opAnalyze:
		return g.analyze(use, req)
	case opIndex, opSync:
		return "", g.refresh(req.Op, note)
	}
	return "", fmt.Errorf("the running keeper is older than this agent-hud and does not know %q", req.Op)
}

// awaitServer lets an agent's own server that is starting go first.
func (g *graph) awaitServer() cgc.Use {
	for {
		if use := g.db.Use(); use.Locked || use.Shared || !g.db.awaited(0) || g.ctx.Err() != nil {
			return use
		}
		time.Sleep(serverLook)
	}
}

// confirm probes, unless the database's files show that nothing has changed.
func (g *graph) confirm(use cgc.Use) (err error) {
	g.update(func() { g.doubt = true })
	if g.inDoubt(use) {
		_, err = g.probe()
	}
	return err
}

func (g *graph) analyze(use cgc.Use, req request) (answer string, err error) {
	if err := g.confirm(use); err != nil {
		return "", err
	}
	runner, mem := g.snapshot()
	if !mem.Index.Exists() {
		return "", cgc.ErrNoIndex // cgc would say that nothing calls anything.
	}
	g.db.read(func() { answer, err = runner.Analyze(g.ctx, req.Dir, req.Args) })
	return answer, err
}

// refresh creates or replaces the index, whichever was asked for and is needed.
func (g *graph) refresh(what op, note func(string)) error {
	seen, err := g.probe()
	if err != nil {
		return err
	}
	runner, mem := g.snapshot()
	switch exists := mem.Index.Exists(); {
	case what == opIndex && exists:
		note("This project is already indexed.")
		return nil
	case what == opSync && !exists:
		return cgc.ErrNoIndex
	case what == opSync && g.rescan().State == cgc.Clean:
		return nil
	}
	if _, err := os.Lstat(filepath.Join(runner.Root, ".cgcignore")); err != nil {
		note("cgc will write .cgcignore into the project.")
	}
	if what == opIndex {
		note("Indexing…")
		return g.reindex(cgc.Indexing, seen.Found)
	}
	note("Syncing…")
	return g.reindex(cgc.Syncing, true)
}

// reindex has cgc parse the workspace afresh. The caller has the turn.
func (g *graph) reindex(activity cgc.State, replace bool) error {
	// The index is written off first, so that no death of ours can leave it clean.
	runner, before := g.snapshot()
	voided := before
	voided.Index = cgc.Index{Standing: cgc.Incomplete}
	if err := store.Save(memoryPath(runner.Setup), voided); err != nil {
		return err
	}
	g.update(func() { g.mem, g.run, g.db.writing = voided, activity, true })
	defer g.update(func() { g.run, g.db.writing = "", false })

	manifest, err := runner.Reindex(g.ctx, replace)
	if err == nil {
		err = store.WriteFile(manifestPath(runner.Setup), manifest.Encode())
	}
	switch {
	case err == nil:
		g.follow(manifest)
		index := cgc.Index{Standing: cgc.Verified, IndexedAt: manifest.IndexedAt, Files: len(manifest.Files), Revision: g.db.Revision()}
		g.update(func() { g.mem.Index = index })
	case errors.Is(err, cgc.ErrLocked):
		index := cgc.Index{Standing: cgc.Unverified} // It was made, and could not be checked.
		if errors.Is(err, cgc.ErrNotBegun) {
			index = before.Index
		}
		g.update(func() { g.mem.Index, g.mem.Fault = index, cgc.ErrLocked })
		wake(g.checkDue)
	case cgc.AsFault(err).State == cgc.Unindexed:
		index := cgc.Index{Standing: cgc.Absent, Revision: g.db.Revision()}
		g.update(func() { g.mem.Index, g.mem.Fault = index, scrubbed(err) })
	default:
		_, _ = g.probe() // to see what is left
	}
	g.rescan()
	return err
}
