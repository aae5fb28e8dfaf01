package keeper

import (
	"time"

	"agent-hud/cgc"
)

// An action is something that a database can do next.
type action string

const (
	wait action = ""

	startScan  action = "scan"
	closeGraph action = "close graph"

	// The ways in which a check goes.
	confirmIndex  action = "confirm"  // the database's files show that nothing has changed
	startProbe    action = "probe"    // ask cgc
	reportLock    action = "locked"   // someone else has the database
	postponeCheck action = "postpone" // an agent's own server is about to open it
	reportBusy    action = "busy"     // another project's run is in the way of the first check

	endSessionStart action = "end session start"
	startPreparse   action = "preparse"
	startRun        action = "run"
	cancelRun       action = "cancel run"

	startRequest  action = "work"      // hand a request to a worker
	finishRequest action = "finish"    // it needs no work, or has failed
	rejectRequest action = "reject"    // it fails, because the database is someone else's
	replyNotReady action = "not ready" // a query that will not wait is told that the graph is not ready
	sendReply     action = "reply"

	startServer    action = "start server"
	stopServer     action = "stop server"
	lendServer     action = "lend server"
	lendDatabase   action = "lend database" // to cgc's command line
	refuseBorrower action = "refuse"
)

// A step is an action and what it applies to.
type step struct {
	action   action
	graph    *graph
	request  *request
	borrower *borrower
	run      cgc.State
	err      error
	// until ends a wait. If it is zero, only a message does.
	until time.Time
}

// A planner reads a state, and notes the earliest time at which its answer could change.
type planner struct {
	*state
	wake time.Time
}

// next says what the database should do now. It changes nothing and does no I/O.
func next(s *state) step {
	p := planner{state: s}
	steps := []step{p.forServer(), p.forJob()}
	for _, r := range s.requests {
		st := p.forRequest(r)
		st.graph, st.request = r.graph, r
		steps = append(steps, st)
	}
	for _, g := range s.graphs {
		for _, st := range []step{p.forScan(g), p.forGraph(g)} {
			st.graph = g
			steps = append(steps, st)
		}
	}
	// Probes come last: one takes the job slot, and a run that was just checked would have to check again.
	last := step{until: p.wake}
	for _, st := range steps {
		if st.action != wait && st.action != startProbe {
			return st
		} else if st.action == startProbe && last.action == wait {
			last = st
		}
	}
	return last
}

// reached reports whether it is t yet, and arranges to plan again then if not.
func (p *planner) reached(t time.Time) bool {
	if !p.now.Before(t) {
		return true
	}
	p.wakeAt(t)
	return false
}

func (p *planner) wakeAt(t time.Time) {
	if p.wake.IsZero() || t.Before(p.wake) {
		p.wake = t
	}
}

func (p *planner) forJob() step {
	if p.job != nil && !p.job.cancelAt.IsZero() && p.reached(p.job.cancelAt) {
		return step{action: cancelRun}
	}
	return step{}
}

func (p *planner) forScan(g *graph) step {
	if !p.closing && p.inUse(g) && !g.scanning && !g.scannedSince(g.changedAt) && p.reached(g.nextScan) {
		return step{action: startScan}
	}
	return step{}
}

// forGraph plans the work that no request asks for.
func (p *planner) forGraph(g *graph) step {
	switch kind := g.runDue(); {
	case !p.inUse(g):
		return step{action: closeGraph}
	case p.closing || !p.canStartJob():
	case kind != "" && p.hasAgents(g) && p.justChecked(g) && p.syncTime(g) && !p.expectsServer(newAgentWait):
		return step{action: startRun, run: kind}
	case g.checkDue || !g.retryAt.IsZero() && p.reached(g.retryAt):
		return p.backgroundCheck(g)
	case !p.hasAgents(g):
	case kind != "":
		if p.syncTime(g) && !p.justChecked(g) {
			return p.check(g, newAgentWait, p.needsProbe(g, true))
		}
	case g.sessionStarting && g.checkErr == nil && g.retryAt.IsZero() && g.scannedSince(g.changedAt):
		return step{action: endSessionStart}
	case g.preparseDue && !p.disk.Locked && !p.expectsServer(newAgentWait):
		return step{action: startPreparse}
	}
	return step{}
}

// syncTime reports whether the burst of edits is over and scanned, or has gone on too long.
func (p *planner) syncTime(g *graph) bool {
	if !p.reached(g.restUntil) {
		return false
	}
	if g.editedAt.After(g.burstBegan) && p.reached(g.burstBegan.Add(maxBurst)) && g.scannedSince(g.burstBegan) {
		return true
	}
	return p.reached(g.editedAt.Add(syncDelay)) && g.scannedSince(g.changedAt)
}

// backgroundCheck follows an agent's start or turn, or the release of a lock. It never polls cgc.
func (p *planner) backgroundCheck(g *graph) step {
	var newAgentGrace time.Duration
	if p.disk.falkorLite {
		newAgentGrace = newAgentWait
	}
	if !p.disk.Locked && p.expectsServer(newAgentGrace) {
		return step{action: postponeCheck}
	}
	// No file shows that another machine has written to a database server.
	remote := !p.disk.embedded && g.verified() && !g.faulty()
	return p.check(g, newAgentGrace, p.needsProbe(g, g.mayHaveChanged || remote))
}

// check is the step that compares g's saved index with the database.
func (p *planner) check(g *graph, newAgentGrace time.Duration, probe bool) step {
	switch {
	case !p.canStartJob():
	case p.disk.Locked:
		return step{action: reportLock, graph: g}
	case p.expectsServer(newAgentGrace):
	case probe:
		return step{action: startProbe, graph: g}
	default:
		return step{action: confirmIndex, graph: g}
	}
	return step{}
}

// justChecked reports that g's check ended with the latest message. A run starts only
// then: after any wait, someone else may have changed the graph that it builds on.
func (p *planner) justChecked(g *graph) bool { return p.job == nil && g.checkedAt.Equal(p.now) }

// canStartJob reports whether a job can start.
func (p *planner) canStartJob() bool {
	if p.now.Before(p.orphanDeadline) {
		p.wakeAt(p.now.Add(orphanPoll))
		return false
	}
	return p.job == nil
}

// expectsServer reports that an agent's own server may be about to open the database.
// That server survives our brief probe, but not a server of ours that stays, nor our FalkorDB Lite
// exiting under it. Before those, the caller passes newAgentGrace, to wait for any agent that has just arrived.
func (p *planner) expectsServer(newAgentGrace time.Duration) bool {
	expected := p.disk.embedded && !p.disk.Shared && p.anyAgent(func(a agent) bool {
		age := p.now.Sub(a.arrived)
		return age < newAgentGrace && p.server.phase != running || a.OwnServer && age < ownServerWait
	})
	if expected {
		p.wakeAt(p.now.Add(ownServerPoll))
	}
	return expected
}
