package keeper

import (
	"context"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// The router knows which agent and which request belongs to which database.
// Only the goroutine in route uses it.
type router struct {
	ctx       context.Context
	databases map[project.Database]*database
	leases    map[string]*lease // by the path of the file
	// shown has, for each workspace, the database that writes its gate. A
	// workspace can be in several, if its agents have different settings.
	shown       map[string]*database
	agentExited chan struct{}
}

// A lease is an agent that has been handed to a database.
type lease struct {
	agent
	db           *database
	stopWatching context.CancelFunc
}

// route serves until ctx ends or nobody needs the keeper, and then closes every database.
func route(ctx context.Context, listener net.Listener) {
	ctx, stop := context.WithCancel(ctx)
	r := router{
		ctx: ctx, databases: map[project.Database]*database{}, leases: map[string]*lease{},
		shown: map[string]*database{}, agentExited: make(chan struct{}),
	}
	conns, calls, hungUp := make(chan net.Conn), make(chan call), make(chan struct{})
	go accept(ctx, listener, conns)
	r.readLeases(client.Request{})

	var serving sync.WaitGroup
	for open := 0; ctx.Err() == nil; {
		var idle <-chan time.Time
		if open == 0 && len(r.leases) == 0 {
			idle = time.After(exitDelay)
		}
		select {
		case conn := <-conns:
			open++
			serving.Go(func() {
				serveConn(ctx, conn, calls)
				send(ctx, hungUp, struct{}{})
			})
		case c := <-calls:
			r.dispatch(c)
		case <-hungUp:
			open--
		case <-r.agentExited:
			r.readLeases(client.Request{})
		case <-idle:
			if !r.busy() {
				stop()
			}
		case <-ctx.Done():
		}
	}
	stop()
	for _, db := range r.databases {
		serving.Go(db.close)
	}
	serving.Wait()
}

// busy reports whether any database still works on a graph.
func (r *router) busy() bool {
	for _, db := range r.databases {
		if db.busy() {
			return true
		}
	}
	return false
}

func (r *router) dispatch(c call) {
	root := c.Target.Root
	switch c.Op {
	case client.OpLeases:
		r.readLeases(c.Request)
	case client.OpTurnEnded:
		r.broadcast(root, func(s *state, g *graph) { g.lookAgain(s.now) })
	case client.OpAnswered:
		r.broadcast(root, func(_ *state, g *graph) { g.ownServerAnswered() })
	case client.OpLook:
		if db := r.shown[root]; db != nil {
			db.submit(c)
			return
		}
	default:
		db := r.databaseOf(c.Target)
		if r.newestAt(root) == nil {
			r.show(root, db)
		}
		db.submit(c)
		return
	}
	c.caller.reply(client.Reply{})
}

// broadcast applies an event to the graph of root in each database that has one open.
func (r *router) broadcast(root string, event func(*state, *graph)) {
	for _, db := range r.databases {
		db.send(func(s *state) {
			if g := s.graphAt(root); g != nil {
				event(s, g)
			}
		})
	}
}

func (r *router) databaseOf(target client.Target) *database {
	id := project.Of(target).Database
	if r.databases[id] == nil {
		r.databases[id] = openDatabase(r.ctx, id)
	}
	return r.databases[id]
}

// show makes db the writer of root's gate. The old writer is told first, so it
// cannot overwrite the new one's record.
func (r *router) show(root string, db *database) {
	old := r.shown[root]
	if old == db {
		return
	} else if old != nil {
		old.send(func(s *state) { delete(s.gateRoots, root) })
	}
	r.shown[root] = db
	db.send(func(s *state) { s.gateRoots[root] = true })
}

func (r *router) newestAt(root string) (newest *lease) {
	for _, l := range r.leases {
		if l.root == root && (newest == nil || l.arrived.After(newest.arrived)) {
			newest = l
		}
	}
	return newest
}

// readLeases brings the databases in line with the leases on disk. The sender's
// request carries the part of its environment that must not be stored.
func (r *router) readLeases(sender client.Request) {
	live := client.LiveLeases()
	for path, file := range live {
		if sender.Target.Root == file.Target.Root && slices.Equal(sender.Target.Env, file.Target.Env) {
			r.register(path, file, sender.Private)
		} else if r.leases[path] == nil {
			r.register(path, file, nil)
		}
	}
	for path, l := range r.leases {
		if _, ok := live[path]; !ok {
			delete(r.leases, path)
			l.stopWatching()
			l.db.send(func(s *state) { s.agentLeft(path) })
		}
	}
	for _, l := range r.leases {
		r.show(l.root, r.newestAt(l.root).db)
	}
	removeOldSpills()
}

// register hands an agent to its database. It runs at every prompt, since the
// agent's settings may have come to name another.
func (r *router) register(path string, file client.Lease, private *cgc.Env) {
	l, db := r.leases[path], r.databaseOf(file.Target)
	newSession := l == nil || l.Session != file.Agent.Session
	if l == nil {
		ctx, cancel := context.WithCancel(r.ctx)
		l = &lease{agent: agent{root: file.Target.Root, arrived: time.Now()}, db: db, stopWatching: cancel}
		r.leases[path] = l
		go func() {
			if file.Agent.Process.WaitInactive(ctx, path) == nil {
				send(ctx, r.agentExited, struct{}{})
			}
		}()
	} else if newSession {
		store.Log("keeper", os.RemoveAll(client.SpillDir(l.Process.String())))
	}
	if l.db != db {
		l.db.send(func(s *state) { s.agentLeft(path) })
	}
	l.Agent, l.db = file.Agent, db
	r.show(l.root, r.newestAt(l.root).db)
	a := l.agent
	db.send(func(s *state) { s.agentRegistered(path, a, db.openGraph(file.Target, private), newSession) })
}

// removeOldSpills deletes the saved outputs of agents that have ended.
func removeOldSpills() {
	entries, _ := os.ReadDir(client.SpillDir(""))
	for _, entry := range entries {
		if dir := client.SpillDir(entry.Name()); !proc.Parse(entry.Name()).Active(dir) {
			store.Log("keeper", os.RemoveAll(dir))
		}
	}
}
