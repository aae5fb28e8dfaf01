package keeper

import (
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
	"agent-hud/session"
)

// state is all that the keeper knows about one database. Its methods do no I/O.
type state struct {
	// now is when the latest message arrived.
	now  time.Time
	disk diskFacts

	agents   map[string]agent // by the path of the lease
	graphs   []*graph
	requests []*request // oldest first
	// gateRoots has the workspaces whose gate this database writes.
	gateRoots map[string]bool

	// job is nil unless a probe or a write is under way. There is one at a time; queries go on beside it.
	job     *job
	server  serverState
	tracker project.WriteTracker
	// orphanDeadline ends the wait for the server of a killed keeper.
	orphanDeadline time.Time
	closing        bool
}

// diskFacts is how the database looks from outside. It is read anew for each message.
type diskFacts struct {
	// Use leaves out a lock that our own cgc holds.
	project.Use
	// holderAlive means that the process with the lock is known and can be waited for.
	holderAlive bool
	// heldByAgent means that one of our agents started that process.
	heldByAgent bool

	backend, revision                        string
	embedded, exclusive, falkorLite, missing bool
}

type agent struct {
	client.Agent
	root    string
	arrived time.Time
}

// A job is work that needs the database's graphs to stay as they are.
type job struct {
	graph *graph
	// request is the one that waits for the job, if any does.
	request *request
	began   time.Time

	// run is Indexing, Syncing or Rebuilding if the job is a run.
	run     cgc.State
	percent int
	// full marks a run that writes every file, and may take minutes.
	full bool
	// automatic marks a run that no command asked for. It is cancelled at cancelAt, if that is set.
	automatic bool
	cancelAt  time.Time
}

func (s *state) graphAt(root string) *graph {
	if i := slices.IndexFunc(s.graphs, func(g *graph) bool { return g.target.Root == root }); i >= 0 {
		return s.graphs[i]
	}
	return nil
}

func (s *state) anyAgent(match func(agent) bool) bool {
	for _, a := range s.agents {
		if match(a) {
			return true
		}
	}
	return false
}

func (s *state) hasAgents(g *graph) bool {
	return s.anyAgent(func(a agent) bool { return a.root == g.target.Root })
}

func (s *state) inUse(g *graph) bool {
	return s.hasAgents(g) || s.job != nil && s.job.graph == g ||
		slices.ContainsFunc(s.requests, func(r *request) bool { return r.graph == g })
}

// running reports whether a run may be writing g.
func (s *state) running(g *graph) bool { return s.job != nil && s.job.graph == g && s.job.run != "" }

func (s *state) inFullRun() bool { return s.job != nil && s.job.full }

// revision changes when someone else may have written to the database. It is
// empty when that cannot be told.
func (s *state) revision() string {
	ours := s.server.phase != stopped && !s.server.dead
	untouched := s.disk.revision != "" && s.disk.revision == s.tracker.ClosedRevision
	if s.tracker.Epoch != "" && (ours || untouched) {
		return s.tracker.Epoch
	}
	return s.disk.revision
}

// lockedByAgent reports whether the process with the lock is an agent's own cgc server.
func (s *state) lockedByAgent() bool {
	return s.disk.Locked && (s.disk.heldByAgent ||
		s.anyAgent(func(a agent) bool { return a.OwnServer || s.graphAt(a.root).agentServerAnswered }))
}

// toSave is what the disk must say about g's index. It is the only source of that
// record, so from a run's start to its end nothing can save the index as verified.
func (s *state) toSave(g *graph) project.Saved {
	saved := g.saved
	if s.running(g) {
		saved.Index, saved.Failure = cgc.Index{Status: cgc.Incomplete}, ""
	}
	return saved
}

// evidence returns the inputs of g's gate. It reports false while a verified index has not been scanned.
func (s *state) evidence(g *graph) (_ cgc.Evidence, ok bool) {
	e := g.saved.Evidence(g.target.Root, s.disk.backend, s.disk.missing)
	e.Locked, e.Drift, e.SyncDue = g.lockedByAgent, g.drift, s.hasAgents(g) && g.runDue() != ""
	e.Unparsed = g.manifest.Unparsed
	switch {
	case s.running(g):
		e.Run, e.Percent = s.job.run, s.job.percent
	case g.verified() && g.scannedAt.IsZero():
		return cgc.Evidence{}, false
	case g.verified() && g.scanErr != nil:
		e.Fault = masked(g.scanErr)
	}
	return e, true
}

func (s *state) isClean(g *graph) bool {
	e, _ := s.evidence(g)
	return e.Gate().State == cgc.Clean
}

// masked is the fault in err without its secrets, fit to be stored and shown.
func masked(err error) cgc.Fault {
	fault := cgc.AsFault(err)
	fault.Detail = session.Scrub(fault.Detail)
	return fault
}
