package keeper

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agent-hud/cgc/driver"

	"agent-hud/cgc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

// refresh makes one run, and records what the graph is then known to hold. The
// caller has the turn, and has confirmed the index and scanned.
func (g *graph) refresh(ctx context.Context, kind cgc.State, note func(string)) error {
	runner, before := g.snapshot()
	run := driver.Run{Kind: kind}
	g.scanning.Lock()
	known := g.manifest
	g.scanning.Unlock()
	if kind == cgc.Syncing && before.Index.Status == cgc.Verified && !before.Manual {
		run.Base = &known
	} else if kind == cgc.Syncing && before.Manual {
		kind = cgc.Rebuilding
	}
	// The index is written off first, so that no death of ours can leave it clean.
	if err := store.Save(runner.Setup.SavedPath(), before.Incomplete()); err != nil {
		return err
	}
	g.update(func() { g.run, g.percent, g.runs, g.db.writing = kind, 0, g.runs+1, run.Base == nil })
	defer g.update(func() { g.run, g.db.writing = "", false })
	defer g.rescan()

	var err error
	if run.Before, err = runner.Scan(known.Tree, nil); err != nil {
		return err
	}
	manifest, err := g.write(ctx, runner, run, note)
	if err == nil {
		err = store.WriteFile(runner.Setup.ManifestPath(), manifest.Encode())
	}
	switch {
	case err == nil:
		g.follow(manifest)
		g.update(func() {
			if manifest.Seen.Overlaps {
				g.db.turnOver()
			}
			g.mem.Index = cgc.Index{Status: cgc.Verified, IndexedAt: manifest.IndexedAt, Size: manifest.Seen.Size, Revision: g.db.revision()}
		})
	case errors.Is(err, errNotBegun):
		g.update(func() { g.mem.Fault, g.doubt = scrubbed(err), true })
		watch.Nudge(g.checkDue)
	case cgc.AsFault(err).State == cgc.Unindexed:
		g.update(func() {
			g.mem.Index, g.mem.Fault = cgc.Index{Status: cgc.Absent, Revision: g.db.revision()}, scrubbed(err)
		})
	default:
		g.update(func() { g.mem = g.mem.Incomplete(); g.mem.Failure = scrubbed(err).Error() })
		if ctx.Err() == nil {
			_ = g.probe() // to see what is left
		}
	}
	return err
}

// errNotBegun marks a failed run that left the index as it was.
var errNotBegun = errors.New("the index was not touched")

func (g *graph) write(ctx context.Context, runner driver.Runner, run driver.Run, note func(string)) (manifest cgc.Manifest, err error) {
	var served, incremental, found bool
	if err = runner.Prepare(ctx); err == nil {
		err = g.db.withServer(ctx, runner, func(server *driver.Server) (err error) {
			served, incremental = true, server.Incremental()
			if !incremental {
				seen, err := runner.Probe(ctx, server)
				found = seen.Found
				return err
			}
			g.k.change(func() { g.db.warm = true })
			manifest, err = runner.Refresh(ctx, server, run, g.progress(run, note))
			return err
		})
	}
	if !served {
		return manifest, errors.Join(err, errNotBegun)
	} else if err != nil || incremental {
		return manifest, err
	}
	if err := g.db.withCommand(ctx, runner, func() error { return runner.Reindex(ctx, found) }); err != nil {
		return manifest, err
	}
	err = g.db.withServer(ctx, runner, func(server *driver.Server) (err error) {
		manifest, err = runner.Verify(ctx, server, run)
		return err
	})
	return manifest, err
}

// progress publishes how far a run has got, once it has turned out to be long.
func (g *graph) progress(run driver.Run, note func(string)) func(percent int) {
	began := time.Now()
	shown, noted := began, began
	return func(percent int) {
		if time.Since(shown) >= showEvery {
			shown = time.Now()
			g.update(func() { g.percent = percent })
		}
		if time.Since(noted) >= noteEvery {
			noted = time.Now()
			note(fmt.Sprintf("%s: %d%% after %s", run.Kind, percent, time.Since(began).Round(time.Second)))
		}
	}
}
