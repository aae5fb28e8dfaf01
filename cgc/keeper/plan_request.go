package keeper

import (
	"context"
	"errors"
	"slices"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
)

// errAlreadyIndexed finishes an index command with a note. It is no failure.
var errAlreadyIndexed = errors.New("already indexed")

func (p *planner) forRequest(r *request) step {
	switch {
	case r.stage == working:
		return step{}
	case p.closing && r.err == nil:
		return finish(context.Canceled)
	case r.stage == finished && r.err != nil:
		return step{action: sendReply}
	case !r.graph.scannedSince(r.since):
		if r.graph.scanning {
			return step{} // That scan may have begun too early. If so, another follows it.
		}
		return step{action: startScan}
	case r.stage == finished:
		return p.forReply(r)
	case r.runKind() != "":
		return p.forRunCommand(r)
	case r.isQuery():
		st := p.forQuery(r)
		if r.NoWait && len(r.callers) > 0 && p.tooSlow(r, st.action) {
			return step{action: replyNotReady}
		}
		return st
	case r.Command.Reads:
		return p.forGraphCommand(r)
	case r.Op == client.OpCLI: // It does not open the database.
		return step{action: startRequest}
	case r.isWrite() && (!p.canStartJob() || !p.disk.Locked && p.expectsServer(0)):
		return step{}
	}
	return p.callServer()
}

func finish(err error) step { return step{action: finishRequest, err: err} }

func (p *planner) forReply(r *request) step {
	switch g := r.graph; {
	case !r.needsCheck || !g.checkedAt.Before(r.since):
	case !p.inFullRun():
		return p.check(g, 0, p.needsProbe(g, true))
	case g.saved.Index.Status == "" && g.saved.Fault.Cause != cgc.ErrOtherRun:
		return step{action: reportBusy}
	}
	return step{action: sendReply}
}

// forRunCommand plans index, sync and rebuild, which always probe first.
func (p *planner) forRunCommand(r *request) step {
	switch g := r.graph; {
	case !p.justChecked(g) || !g.probed && g.checkErr == nil:
		return p.check(g, 0, true)
	case errors.Is(g.checkErr, cgc.ErrInService) && r.Op != client.OpRebuild && p.isClean(g):
		return finish(nil)
	case g.checkErr != nil:
		return finish(g.checkErr)
	case r.Op == client.OpIndex && g.saved.Index.Exists():
		return finish(errAlreadyIndexed)
	case r.Op != client.OpIndex && !g.saved.Index.Exists():
		return finish(cgc.ErrNoIndex)
	case r.Op == client.OpSync && p.isClean(g):
		return finish(nil)
	}
	return step{action: startRun, run: r.runKind()}
}

// forQuery answers from a graph that is as fresh as it can soon be made.
func (p *planner) forQuery(r *request) step {
	if !p.reached(r.syncDeadline) {
		if st, done := p.syncFirst(r); !done {
			return st
		}
	}
	evidence, _ := p.evidence(r.graph)
	if problem := evidence.Problem(); evidence.Run == "" && problem.Cause != 0 && problem.State() != cgc.Drift {
		return finish(problem) // cgc would say that nothing calls anything.
	}
	return p.callServer()
}

// tooSlow reports whether a query whose next action is this would wait for more than a moment.
func (p *planner) tooSlow(r *request, next action) bool {
	if len(p.agents) == 0 || !slices.Contains([]action{wait, startProbe, startRun, startRequest}, next) {
		return false
	}
	switch g := r.graph; {
	case !g.saved.Index.Exists() && !p.running(g):
		return false // There may be no graph to get ready, which only the check can tell.
	case !p.canLend(g.runner):
		return true
	case p.running(g):
		return p.job.full || p.reached(p.job.began.Add(shortSyncWait)) || p.reached(r.shortDeadline)
	}
	return next != startRequest && p.reached(r.shortDeadline)
}

// forGraphCommand plans a command of cgc's that reads the graph, such as a report.
func (p *planner) forGraphCommand(r *request) step {
	if st, done := p.syncFirst(r); !done {
		return st
	}
	switch g := r.graph; {
	case !p.canStartJob():
		return step{}
	case p.disk.Locked:
		return step{action: rejectRequest}
	case g.faulty():
		return finish(g.saved.Fault)
	case !g.saved.Index.Exists():
		return finish(cgc.ErrNoIndex)
	}
	return step{action: startRequest}
}

// syncFirst checks the request's graph, and makes one run if one is due.
func (p *planner) syncFirst(r *request) (_ step, done bool) {
	switch g := r.graph; {
	case r.synced:
		return step{}, p.job == nil || p.job.request != r
	case r.isQuery() && g.checkedAt.After(r.since) && g.runDue() == "" && !p.running(g):
	case !p.justChecked(g):
		return p.check(g, 0, p.needsProbe(g, true)), false
	case g.runDue() != "":
		return step{action: startRun, run: g.runDue()}, false
	}
	return step{}, true
}

// callServer starts a request that needs our server, unless the database is someone else's.
func (p *planner) callServer() step {
	if p.disk.Locked || p.expectsServer(0) {
		return step{action: rejectRequest}
	}
	return step{action: startRequest}
}
