package keeper

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/internal/store"
)

// serverState is the database's one cgc server, which workers borrow.
type serverState struct {
	phase phase
	// identity is the ServerIdentity of the runner that started it.
	identity string
	// dead means that it has exited or lost its database, and must be replaced.
	dead bool
	// bloated means that it has grown, and is replaced as soon as it is idle.
	bloated bool
	// warm means that it has done work that more is likely to follow.
	warm      bool
	idleUntil time.Time

	borrowers int
	queue     []*borrower
}

type phase int

const (
	stopped phase = iota
	starting
	running
	stopping
	lentToCLI // cgc's command line has the database, so no server can
)

// A borrower is a worker that waits for the server or, with cli, for a database with no server.
type borrower struct {
	ctx     context.Context
	runner  driver.Runner
	cli     bool
	arrived time.Time
	granted chan grant
}

type grant struct {
	server *driver.Server
	err    error
}

func (db *database) doServerStep(st step) {
	s, b := &db.state, st.borrower
	s.server.queue = slices.DeleteFunc(s.server.queue, func(other *borrower) bool { return other == b })
	switch st.action {
	case refuseBorrower:
		b.granted <- grant{err: st.err}
	case lendServer:
		s.server.borrowers++
		b.granted <- grant{server: db.server}
	case lendDatabase:
		db.beginUse(lentToCLI)
		b.granted <- grant{}
	case startServer:
		db.beginUse(starting)
		db.spawn(func() message {
			server, err := b.runner.Serve(b.ctx, driver.Extract())
			if err == nil {
				store.Log("keeper", store.Save(client.ToolsPath(client.Target{Program: b.runner.Program}), server.Tools))
			}
			return func(*state) { db.serverStarted(b, grant{server, err}) }
		})
	case stopServer:
		server := db.server
		s.server.phase = stopping
		if s.server.bloated && !s.closing {
			s.preparseAgain()
		}
		db.spawn(func() message {
			clean := server.Stop()
			return func(*state) { db.endUse(clean) }
		})
	}
}

// preparseAgain has the next server get ready for the edits that this one was serving.
func (s *state) preparseAgain() {
	for _, g := range s.graphs {
		g.preparseDue = s.hasAgents(g) && g.config.Freshness.AutoSync && (g.verified() || s.running(g))
	}
}

func (db *database) serverStarted(b *borrower, result grant) {
	s := &db.state
	if result.err != nil {
		db.endUse(false)
	} else {
		db.server = result.server
		s.server.phase, s.server.identity, s.server.borrowers = running, b.runner.ServerIdentity(), 1
		if s.tracker.Epoch == "" && s.disk.embedded && !s.disk.missing {
			s.tracker.Epoch = rand.Text()
		}
	}
	b.granted <- result
}

// beginUse comes before a cgc of ours opens the database.
func (db *database) beginUse(p phase) {
	s := &db.state
	if s.tracker.ClosedRevision == "" || s.tracker.ClosedRevision != s.disk.revision {
		s.tracker.Epoch = ""
	}
	s.server.phase, s.tracker.Open, s.tracker.ClosedRevision = p, true, ""
	db.saveTracker() // now, so that the epoch does not outlast a crash
}

// endUse follows the exit of that cgc.
func (db *database) endUse(clean bool) {
	s := &db.state
	db.server, s.server = nil, serverState{queue: s.server.queue}
	db.observe()
	s.tracker.Open, s.tracker.ClosedRevision = false, s.disk.revision
	if !clean {
		s.tracker.Epoch = ""
	}
}

// newEpoch follows a write of ours that may have changed any graph in the database.
func (s *state) newEpoch() {
	if s.tracker.Epoch != "" {
		s.tracker.Epoch = rand.Text()
	}
	for _, g := range s.graphs {
		g.mayHaveChanged, g.checkDue = true, true
	}
}
