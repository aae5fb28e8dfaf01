package keeper

import (
	"context"
	"os"
	"slices"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
	"agent-hud/internal/proc"

	"agent-hud/cgc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

// A tenant is an agent whose lease the keeper has taken up.
type tenant struct {
	client.Agent
	graph   *graph
	arrived time.Time
	dismiss context.CancelFunc
}

// readLeases brings the tenants in line with the leases on disk. The request
// has what its sender's lease may not hold.
func (k *keeper) readLeases(from client.Request) {
	k.mu.Lock()
	defer k.mu.Unlock()
	leases := client.LiveLeases()
	for path, l := range leases {
		k.takeUp(path, l, from)
	}
	for path, t := range k.agents {
		if _, live := leases[path]; !live {
			delete(k.agents, path)
			t.dismiss()
			k.drop(t.graph)
			for _, g := range k.graphs {
				watch.Nudge(g.checkDue) // The database may have been left to that agent.
			}
		}
	}
	for _, db := range k.databases {
		db.reconsider()
	}
	sweepSpills()
}

func (k *keeper) takeUp(path string, l client.Lease, from client.Request) {
	t := k.agents[path]
	isSender := from.Target.Root == l.Target.Root && slices.Equal(from.Target.Env, l.Target.Env)
	if t != nil && !isSender {
		return
	}
	var private *cgc.Env
	if isSender {
		private = from.Private
	}
	// Settings are read anew at each prompt, and may name another database.
	g := k.hold(l.Target, private)
	if t == nil || t.Session != l.Agent.Session {
		g.doubt, g.starting = true, true
		if l.Agent.Session != "" {
			g.reconciles, g.stirred = 0, false
		}
	}
	if t != nil && t.Session != l.Agent.Session {
		store.Log("keeper", os.RemoveAll(client.SpillDir(t.Process.String())))
	}
	if t == nil {
		ctx, dismiss := context.WithCancel(k.ctx)
		t = &tenant{arrived: time.Now(), dismiss: dismiss}
		k.agents[path] = t
		k.tasks.Go(func() {
			if l.Agent.Process.Wait(ctx) == nil {
				k.readLeases(client.Request{})
			}
		})
	} else {
		k.drop(t.graph)
	}
	t.Agent, t.graph = l.Agent, g
	g.lookAgain()
}

// hold is the site's graph, which is kept until each hold has had its drop.
// With no private environment it keeps the one that it has.
func (k *keeper) hold(s client.Target, private *cgc.Env) *graph {
	runner := runnerFor(s)
	g := k.graphs[runner.Setup.SavedPath()]
	if g == nil {
		g = k.open(runner)
		k.graphs[runner.Setup.SavedPath()] = g
	}
	if private != nil && !slices.Equal(g.private, *private) {
		g.private, g.doubt = *private, true // With other credentials a failed probe may succeed.
	}
	runner.Env = append(runner.Env, g.private...)
	g.target, g.runner, g.settings = s, runner, s.Settings()
	g.holds++
	return g
}

func (k *keeper) drop(g *graph) {
	if g.holds--; g.holds == 0 {
		delete(k.graphs, g.runner.Setup.SavedPath())
		g.close()
		k.idle.Reset(linger)
	}
}

// borrow holds a graph for the length of a command, which does not change the
// settings of the agents that work there.
func (k *keeper) borrow(req client.Request) *graph {
	k.mu.Lock()
	defer k.mu.Unlock()
	if g := k.graphs[project.Of(req.Target).SavedPath()]; g != nil && g.tenanted() {
		req.Target = g.target
	}
	return k.hold(req.Target, req.Private)
}

// borrowShown holds the graph that the record of root is about, if it is kept.
func (k *keeper) borrowShown(root string) *graph {
	k.mu.Lock()
	defer k.mu.Unlock()
	g := k.shown(root)
	if g != nil {
		g.holds++
	}
	return g
}

func (k *keeper) giveBack(g *graph) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.drop(g)
}

// shown picks among the databases that a workspace is in: the newest agent's,
// else that of a command.
func (k *keeper) shown(root string) *graph {
	var newest *tenant
	for _, t := range k.agents {
		if t.graph.runner.Root == root && (newest == nil || t.arrived.After(newest.arrived)) {
			newest = t
		}
	}
	if newest != nil {
		return newest.graph
	}
	for _, g := range k.graphs {
		if g.runner.Root == root {
			return g
		}
	}
	return nil
}

func (k *keeper) each(root string, do func(*graph)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, g := range k.graphs {
		if g.runner.Root == root {
			do(g)
		}
	}
}

func (k *keeper) hasTenant(match func(*tenant) bool) bool {
	for _, t := range k.agents {
		if match(t) {
			return true
		}
	}
	return false
}

// sweepSpills removes the files of agents that have ended.
func sweepSpills() {
	entries, _ := os.ReadDir(client.SpillDir(""))
	for _, entry := range entries {
		if !proc.Parse(entry.Name()).Alive() {
			store.Log("keeper", os.RemoveAll(client.SpillDir(entry.Name())))
		}
	}
}
