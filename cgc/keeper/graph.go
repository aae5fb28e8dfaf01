package keeper

import (
	"context"
	"sync"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/internal/config"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

// A graph is one workspace in one database.
type graph struct {
	k        *keeper
	db       *database
	ctx      context.Context
	close    context.CancelFunc
	scanDue  chan struct{}
	checkDue chan struct{}
	mendDue  chan struct{}

	// scanning is taken before the keeper's mutex.
	scanning sync.Mutex
	manifest cgc.Manifest
	watch    *project.Watch // nil without a manifest: there is nothing to compare with

	target   client.Target
	private  cgc.Env
	runner   driver.Runner
	settings config.Config
	holds    int
	mem      project.Saved

	run     cgc.State
	percent int
	runs    int // how many have begun
	// reconciles counts this session's full runs that nobody asked for.
	reconciles int
	// inARow counts such runs of any kind since the last edit, turn or query.
	inARow int
	// starting lasts from a session's start until what that calls for has begun.
	starting bool
	// stirred means that a file has changed or a query come since that start.
	stirred bool
	edited  time.Time

	// scanned is false until drift or scanErr is about the current manifest.
	scanned  bool
	drift    []cgc.FileDrift
	mendable bool
	scanErr  error

	// locked means that an agent's own server has the database to itself.
	locked bool
	// doubt asks for a probe, unless the database's files show that none is needed.
	doubt bool
	// answered means that a server has answered a query since the last probe.
	answered bool
	gate     cgc.Gate
}

func (k *keeper) open(runner driver.Runner) *graph {
	g := &graph{
		k: k, db: k.database(runner.Database), gate: client.Recorded(runner.Root),
		scanDue: make(chan struct{}, 1), checkDue: make(chan struct{}, 1), mendDue: make(chan struct{}, 1),
	}
	g.ctx, g.close = context.WithCancel(k.ctx)
	g.mem, g.manifest = runner.Setup.Load()
	k.tasks.Go(g.scanWhenDue)
	k.tasks.Go(g.checkWhenDue)
	k.tasks.Go(g.mendWhenDue)
	return g
}

func (g *graph) lookAgain() {
	g.inARow = 0
	watch.Nudge(g.scanDue)
	watch.Nudge(g.checkDue)
}

func (g *graph) noteEdit() {
	g.k.change(func() { g.edited, g.stirred, g.inARow = time.Now(), true, 0 })
	watch.Nudge(g.scanDue)
}

func (g *graph) noteAnswer() {
	g.answered = true
	if !g.mem.Index.Exists() || g.mem.Fault.State != "" {
		g.doubt = true
		watch.Nudge(g.checkDue)
	}
}

func (g *graph) scanWhenDue() {
	defer g.rescan() // which now gives up the watches
	for {
		select {
		case <-g.ctx.Done():
			return
		case <-g.scanDue:
		}
		// Resting as long as a scan takes halves the cost of an endless stream of events.
		began := time.Now()
		g.rescan()
		_ = pause(g.ctx, max(settle, time.Since(began)))
	}
}

// follow makes manifest the one to compare with from the next scan on.
func (g *graph) follow(manifest cgc.Manifest) {
	g.scanning.Lock()
	defer g.scanning.Unlock()
	g.manifest = manifest
	g.k.change(func() { g.scanned = false })
}

func (g *graph) unwatch() {
	if g.watch != nil {
		g.watch.Close()
		g.watch = nil
	}
}

// rescan compares the disk with the manifest, if there is one, and returns the gate.
func (g *graph) rescan() cgc.Gate {
	g.scanning.Lock()
	defer g.scanning.Unlock()
	runner, mem := g.snapshot()
	if mem.Index.Status != cgc.Verified || g.ctx.Err() != nil {
		g.unwatch()
		return g.update(func() { g.scanned, g.drift = false, nil })
	}
	if g.watch == nil || !g.watch.Follows(runner.Setup) {
		g.unwatch()
		g.watch = runner.Watch(g.manifest.Tree, g.noteEdit)
	}
	tree, err := g.watch.Scan()
	drift := g.manifest.Drift(tree)
	mendable := err == nil && g.manifest.Syncable(drift, tree)
	return g.update(func() { g.scanned, g.drift, g.mendable, g.scanErr = true, drift, mendable, err })
}

func (g *graph) snapshot() (driver.Runner, project.Saved) {
	g.k.mu.Lock()
	defer g.k.mu.Unlock()
	return g.runner, g.mem
}

// update makes a change under the keeper's mutex and publishes what follows.
func (g *graph) update(change func()) cgc.Gate {
	g.k.mu.Lock()
	defer g.k.mu.Unlock()
	change()
	if g.holds == 0 {
		return g.gate // Closed, and the files may be a successor's.
	}
	if g.run == "" { // During a run the memory on disk is void.
		store.Log("keeper", store.Save(g.runner.Setup.SavedPath(), g.mem))
	}
	evidence := g.runner.Evidence(g.mem)
	evidence.Run, evidence.Percent, evidence.Locked, evidence.Drift = g.run, g.percent, g.locked, g.drift
	if evidence.SyncDue = g.tenanted() && g.due() != ""; evidence.SyncDue {
		watch.Nudge(g.mendDue)
	}
	if g.mem.Index.Status == cgc.Verified && g.run == "" {
		if !g.scanned {
			return g.gate
		}
		if g.scanErr != nil {
			evidence.Fault = scrubbed(g.scanErr)
		}
	}
	g.gate = evidence.Gate().Dated(g.gate, time.Now().UTC())
	if g.k.shown(g.runner.Root) == g {
		rec := client.Record{Gate: g.gate, Target: g.target}
		if g.tenanted() {
			rec.Keeper = g.k.self
		}
		store.Log("keeper", store.Save(client.RecordPath(g.runner.Root), rec))
	}
	return g.gate
}
