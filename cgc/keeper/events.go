package keeper

import (
	"errors"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/value"
)

// agentRegistered follows an agent's start, and each of its prompts.
func (s *state) agentRegistered(lease string, a agent, g *graph, newSession bool) {
	s.agents[lease] = a
	if newSession {
		g.mayHaveChanged, g.sessionStarting = true, true
		if a.Session != "" {
			g.fullSyncs, g.active = 0, false
		}
	}
	g.lookAgain(s.now)
	s.agentsChanged()
}

func (s *state) agentLeft(lease string) {
	delete(s.agents, lease)
	for _, g := range s.graphs {
		g.checkDue = true // The database may have been left free for that agent.
	}
	s.agentsChanged()
}

func (s *state) agentsChanged() {
	s.server.idleUntil = time.Time{} // An agent's own server cannot wait for ours to time out.
	if s.job != nil && s.job.automatic {
		if s.job.cancelAt = (time.Time{}); len(s.agents) == 0 {
			s.job.cancelAt = s.now.Add(shutdownGrace)
		}
	}
}

// lookAgain asks for a scan and a check, to find changes that no watch reported.
func (g *graph) lookAgain(now time.Time) { g.changedAt, g.checkDue, g.runsInARow = now, true, 0 }

func (g *graph) ownServerAnswered() {
	g.agentServerAnswered = true
	if !g.saved.Index.Exists() || g.faulty() {
		g.mayHaveChanged, g.checkDue = true, true
	}
}

// edited follows a file event.
func (g *graph) edited(at time.Time) {
	if g.scannedSince(g.changedAt) {
		g.nextScan = value.Later(g.nextScan, at.Add(scanDelay))
	}
	if at.Sub(g.editedAt) >= syncDelay {
		g.burstBegan = at
	}
	g.editedAt, g.changedAt, g.active, g.runsInARow = at, value.Later(g.changedAt, at), true, 0
}

// A scan is the workspace as it was at began.
type scan struct {
	began time.Time
	tree  cgc.Tree
	err   error
}

func (s *state) scanEnded(g *graph, result scan) {
	// Resting as long as a scan takes halves the cost of an endless stream of events.
	g.scanning, g.nextScan = false, s.now.Add(max(scanInterval, s.now.Sub(result.began)))
	g.compare(result)
}

// compare works out the drift from the newest scan. A run scans too, so results can arrive out of order.
func (g *graph) compare(result scan) {
	if !result.began.Before(g.scannedAt) {
		g.scannedAt, g.tree, g.scanErr = result.began, result.tree, result.err
	}
	g.drift, g.syncable = nil, false
	if g.verified() && g.scanErr == nil {
		g.drift = g.manifest.Drift(g.tree)
		g.syncable = g.manifest.Syncable(g.drift, g.tree)
	}
}

// setIndex replaces the index, and drops a comparison that no longer means anything.
func (g *graph) setIndex(index cgc.Index) {
	if g.saved.Index = index; !g.verified() {
		g.manifest, g.scanState = cgc.Manifest{}, scanState{scanning: g.scanning}
	}
}

func (g *graph) beginCheck() { g.checkDue, g.mayHaveChanged, g.retryAt = false, false, time.Time{} }

// confirmed ends a check for which the database's files were enough.
func (s *state) confirmed(g *graph) {
	g.beginCheck()
	g.checkedAt, g.checkErr, g.probed, g.lockedByAgent, g.lockRetry = s.now, nil, false, false, 0
}

// probeResult is what a probe learnt about the index, and about cgc itself.
type probeResult struct {
	cgc.Probe
	version, build string
	manual         bool
	err            error
}

func (s *state) probeEnded(g *graph, p probeResult) {
	if s.closing {
		return // Being cut short says nothing about the graph.
	}
	g.checkedAt, g.checkErr, g.probed, g.lockedByAgent, g.agentServerAnswered = s.now, p.err, true, false, false
	g.saved.Version, g.saved.Build, g.saved.Manual, g.saved.Fault = p.version, p.build, p.manual, cgc.Fault{}
	if p.err != nil {
		g.saved.Fault = masked(p.err)
	} else {
		g.setIndex(g.saved.Index.After(p.Probe))
		g.lockRetry = 0
	}
	if g.saved.Fault.State() != cgc.Busy {
		g.saved.Index.Revision = s.revision()
	}
	if s.disk.Locked {
		g.checkDue = true // Someone opened it while cgc was starting.
		_ = s.assessWithoutOpening(g)
	} else if errors.Is(p.err, cgc.ErrLocked) {
		g.retryLock(s.now)
	}
}

// lockFound ends a check that met someone else's lock.
func (s *state) lockFound(g *graph) {
	g.beginCheck()
	g.checkedAt, g.checkErr, g.probed = s.now, s.assessWithoutOpening(g), false
	if !s.disk.holderAlive {
		g.retryLock(s.now)
	}
}

func (g *graph) retryLock(now time.Time) {
	g.lockRetry = min(max(2*g.lockRetry, minLockRetry), maxLockRetry)
	g.retryAt = now.Add(g.lockRetry)
}

// assessWithoutOpening judges g without opening the database, which someone else has or is about
// to take. It returns the error for a request that needed the database.
func (s *state) assessWithoutOpening(g *graph) error {
	g.mayHaveChanged, g.lockedByAgent = true, s.lockedByAgent()
	// An empty graph answers too, so trust a probe that found no index at this revision.
	knownAbsent := g.saved.Index.Status == cgc.Absent && g.saved.Index.Revision == s.revision()
	if g.agentServerAnswered && !g.saved.Index.Exists() && !knownAbsent {
		g.setIndex(cgc.Index{Status: cgc.Unverified})
	}
	if s.disk.Locked && !g.lockedByAgent {
		g.saved.Fault = cgc.Fault{Cause: cgc.ErrLocked}
		return cgc.ErrLocked
	}
	if g.lockedByAgent || g.agentServerAnswered {
		g.saved.Fault = cgc.Fault{} // Whatever was wrong, a server has opened it.
	}
	return cgc.ErrInService
}

// startEnded follows the check at a session's start, if that calls for no run.
func (s *state) startEnded(g *graph) {
	// An agent with no session is `agent-hud mcp`, whose client expects a server that is always ready.
	served := s.anyAgent(func(a agent) bool { return a.root == g.target.Root && a.Session == "" })
	g.sessionStarting = false
	g.preparseDue = served && g.config.Freshness.AutoSync && !g.saved.Manual && g.verified()
}
