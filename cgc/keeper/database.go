package keeper

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// A message changes a database's state. It runs on the database's goroutine.
type message func(*state)

// A database is the goroutine that owns one state. Other goroutines call only
// send, submit, busy and close.
type database struct {
	ctx   context.Context
	id    project.Database
	self  proc.ID
	inbox chan message
	done  chan struct{}

	state     state
	resources map[*graph]*resources
	server    *driver.Server
	workers   int
	cancelRun context.CancelFunc
	// savedTracker is the tracker as it is on disk.
	savedTracker project.WriteTracker
	// released means that the router will send nothing more.
	released bool
}

// resources is what an open graph holds outside the state.
type resources struct {
	watch *project.Watch // nil while there is no manifest to compare with
	// stopWatch and stopLockWait end the goroutines that report edits and the exit of a lock's holder.
	stopWatch, stopLockWait context.CancelFunc
	// gate is the latest verdict, with its dates.
	gate cgc.Gate
	// saved and record are what was last written. Nil has them written again.
	saved  *project.Saved
	record *client.Record
}

func openDatabase(ctx context.Context, id project.Database) *database {
	db := &database{
		ctx: ctx, id: id, inbox: make(chan message), done: make(chan struct{}),
		resources: map[*graph]*resources{}, savedTracker: id.LoadTracker(),
	}
	db.self, _ = proc.Self()
	db.state = state{agents: map[string]agent{}, gateRoots: map[string]bool{}, tracker: db.savedTracker}
	if db.savedTracker.Open {
		db.state.orphanDeadline = time.Now().Add(orphanWait)
	}
	go db.loop()
	return db
}

func (db *database) loop() {
	defer close(db.done)
	var timeout <-chan time.Time
	for !db.released || db.workers > 0 {
		apply := func(*state) {}
		select {
		case apply = <-db.inbox:
		case <-timeout:
		}
		db.state.now, db.state.closing = time.Now(), db.ctx.Err() != nil
		db.observe()
		apply(&db.state)

		st := next(&db.state)
		for ; st.action != wait; st = next(&db.state) {
			db.do(st)
		}
		if timeout = nil; !st.until.IsZero() {
			timeout = time.After(time.Until(st.until))
		}
		db.saveTracker()
		for _, g := range db.state.graphs {
			store.Log("keeper", db.publish(g))
			if !g.verified() && !db.state.running(g) {
				db.unwatch(g)
			}
		}
	}
}

// send returns once the database has taken the message, or has closed.
func (db *database) send(m message) {
	select {
	case db.inbox <- m:
	case <-db.done:
	}
}

// submit hands over a request, which the database will reply to.
func (db *database) submit(c call) {
	db.send(func(s *state) {
		g := s.graphAt(c.Target.Root)
		switch {
		case c.Op == client.OpLook && g == nil:
			c.caller.reply(client.Reply{})
		case c.Op == client.OpLook:
			db.resources[g].record = nil
			s.requested(c, g)
		case g != nil && s.hasAgents(g): // A command does not change the settings of the agents that work there.
			s.requested(c, db.openGraph(g.target, c.Private))
		default:
			s.requested(c, db.openGraph(c.Target, c.Private))
		}
	})
	if c.Op == client.OpCall {
		go func() {
			if <-c.caller.left {
				db.send(func(s *state) { s.callerLeft(c.caller) })
			}
		}()
	}
}

// busy reports whether any graph is open.
func (db *database) busy() bool {
	answer := make(chan bool, 1)
	db.send(func(s *state) { answer <- len(s.graphs) > 0 })
	return <-answer
}

// close waits until the database's workers and its server have stopped. Its context must have ended.
func (db *database) close() {
	db.send(func(*state) { db.released = true })
	<-db.done
}

// spawn runs work in a goroutine of its own, and applies the message that it returns.
func (db *database) spawn(work func() message) {
	db.workers++
	go func() {
		apply := work()
		db.send(func(s *state) {
			db.workers--
			apply(s)
		})
	}()
}

// observe reads what can be known without running cgc.
func (db *database) observe() {
	s := &db.state
	use, ours := db.id.Use(), s.server.phase != stopped
	if use == (project.Use{}) {
		s.orphanDeadline = time.Time{}
	}
	if s.server.phase == running {
		s.server.dead, ours = !db.server.Alive(), !db.server.Exited()
		s.server.bloated = db.id.Exclusive() && db.server.Bloated() // Other programs may be using a shared database.
	}
	if use.Locked && ours {
		use = project.Use{}
	}
	s.disk = diskFacts{
		Use: use, backend: db.id.Actual().Backend, revision: db.id.Revision(),
		embedded: db.id.Embedded(), exclusive: db.id.Exclusive(), falkorLite: db.id.Lite(), missing: db.id.Missing(),
	}
	if holder, err := proc.Of(use.Holder); err == nil {
		s.disk.holderAlive = true
		s.disk.heldByAgent = s.anyAgent(func(a agent) bool { return holder.DescendsFrom(a.Process) })
	}
}

// openGraph returns the target's graph with its settings read anew. With no
// private environment, the graph keeps the one that it has.
func (db *database) openGraph(target client.Target, private *cgc.Env) *graph {
	setup, g := project.Of(target), db.state.graphAt(target.Root)
	if setup.Database != db.id && g != nil {
		setup = g.runner.Setup // The settings have changed. The agent moves at its next prompt.
	}
	if setup.Database = db.id; g == nil {
		g = &graph{}
		g.saved, g.manifest = setup.Load()
		db.state.graphs = append(db.state.graphs, g)
		db.resources[g] = &resources{gate: client.Recorded(target.Root), stopLockWait: func() {}}
	}
	if private != nil && !slices.Equal(g.private, *private) {
		g.private, g.mayHaveChanged = *private, true // With other credentials a failed probe may succeed.
	}
	g.target, g.config, g.build, g.wouldCreateProjectDir = target, target.Settings(), target.Build(), setup.Intrusive()
	limits := g.config.CGC
	g.runner = driver.Runner{
		Setup: setup, Program: target.Program, Env: append(target.Environ(), g.private...),
		Timeouts: driver.Timeouts{Version: limits.VersionProbeTimeout, Query: limits.Timeout, Maintenance: limits.MaintenanceTimeout},
	}
	db.resources[g].saved, db.resources[g].record = nil, nil // in case something has deleted or replaced them
	return g
}

// publish writes g's records where they have changed.
func (db *database) publish(g *graph) error {
	s, res := &db.state, db.resources[g]
	var savedErr, recordErr error
	if saved := s.toSave(g); res.saved == nil || *res.saved != saved {
		if savedErr = store.Save(g.runner.SavedPath(), saved); savedErr == nil {
			res.saved = &saved
		}
	}
	evidence, ok := s.evidence(g)
	if !ok {
		return savedErr
	}
	res.gate = evidence.Gate().Dated(res.gate, s.now.UTC())
	if res.watch != nil {
		res.gate.Polled = res.watch.Polled()
	}
	record := &client.Record{Gate: res.gate, Target: g.target}
	if s.hasAgents(g) {
		record.Keeper = db.self
	}
	if !s.gateRoots[g.target.Root] {
		res.record = nil
	} else if !reflect.DeepEqual(res.record, record) {
		if recordErr = store.Save(client.RecordPath(g.target.Root), record); recordErr == nil {
			res.record = record
		}
	}
	return errors.Join(savedErr, recordErr)
}

func (db *database) saveTracker() {
	if db.savedTracker != db.state.tracker {
		db.savedTracker = db.state.tracker
		store.Log("keeper", store.Save(db.id.TrackerPath(), db.savedTracker))
	}
}
