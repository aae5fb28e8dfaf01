package keeper

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
)

// A request is a client's request on its way through a database.
type request struct {
	client.Request
	graph *graph
	// callers is empty for a query that was turned away, and goes on only to get the server ready.
	callers []caller
	stage   stage
	// since is how new a scan or a check must be to count for this request.
	since time.Time
	// syncDeadline is when a query stops waiting for a fresh graph.
	syncDeadline time.Time
	// shortDeadline is when one with NoWait is turned away.
	shortDeadline time.Time
	// synced means that a run has been started for it. It gets only one.
	synced bool
	// needsCheck holds the reply back until the index has been checked.
	needsCheck bool

	// For a query: the gate, and the graph's count of runs, when it went to cgc.
	gateBefore cgc.Gate
	runsBefore int
	// cancel stops the query while a worker has it.
	cancel context.CancelFunc

	answer cgc.Answer
	err    error
}

type stage int

const (
	queued   stage = iota // waits for a scan, a check, a sync or the database
	working               // a worker has it
	finished              // waits only for the gate that goes into its reply
)

func (r *request) isQuery() bool { return r.Op == client.OpCall && cgc.IsQuery(r.Call.Name) }

func (r *request) isWrite() bool { return r.Op == client.OpCall && cgc.Writes(r.Call.Name) }

// runKind is the run that the request asks for, or "".
func (r *request) runKind() cgc.State {
	return map[client.Op]cgc.State{client.OpIndex: cgc.Indexing, client.OpSync: cgc.Syncing, client.OpRebuild: cgc.Rebuilding}[r.Op]
}

func (r *request) note(text string) {
	for _, c := range r.callers {
		c.note(text)
	}
}

func (r *request) finish(answer cgc.Answer, err error) {
	r.stage, r.answer, r.err = finished, answer, err
}

// requested takes up a request, or joins it to the same one that is under way.
func (s *state) requested(c call, g *graph) {
	// A query is never joined, as the files may have changed since the other began.
	if c.Op == client.OpRebuild || c.Op == client.OpCLI || c.Op == client.OpTools {
		same := func(r *request) bool { return r.stage != finished && reflect.DeepEqual(r.Request, c.Request) }
		if i := slices.IndexFunc(s.requests, same); i >= 0 {
			s.requests[i].callers = append(s.requests[i].callers, c.caller)
			return
		}
	}
	r := &request{Request: c.Request, graph: g, callers: []caller{c.caller}, since: s.now}
	s.requests = append(s.requests, r)
	switch {
	case r.Op == client.OpLook:
		r.stage = finished
	case r.Op == client.OpStatus:
		r.stage, r.needsCheck = finished, true
	case r.isQuery():
		g.active, g.runsInARow = true, 0
		r.since, r.syncDeadline = s.now.Add(-max(r.Age, 0)), s.now.Add(s.syncWait(g))
		r.shortDeadline = s.now.Add(shortSyncWait)
	case r.runKind() != "" || r.Command.Reads:
		if s.inFullRun() {
			r.note("Waiting for the indexing that is under way…")
		}
	case r.Op != client.OpCall && r.Op != client.OpCLI && r.Op != client.OpTools:
		r.finish(cgc.Answer{}, fmt.Errorf("the running keeper is older than this agent-hud and does not know %q", r.Op))
	}
}

// callerLeft cancels the query that c asked for, if it did.
func (s *state) callerLeft(c caller) {
	for _, r := range s.requests {
		switch {
		case !r.isQuery() || !slices.Contains(r.callers, c):
		case r.stage == working:
			r.cancel()
		default:
			r.finish(cgc.Answer{}, context.Canceled)
		}
	}
}

// syncWait is how long a new query waits for its graph to be checked and synced.
func (s *state) syncWait(g *graph) time.Duration {
	switch {
	case s.inFullRun():
		return 0
	case g.saved.Index.Status == "": // There is no answer without the first probe.
		return g.runner.Timeouts.Version + g.runner.Timeouts.Query
	}
	return client.SyncWaitTimeout
}

// queryAnswered takes cgc's answer, and the probe that followed it on a database that others can write.
func (s *state) queryAnswered(r *request, answer cgc.Answer, probe *cgc.Probe, err error) {
	r.finish(answer, err)
	if err != nil {
		r.graph.checkDue = r.graph.checkDue || !errors.Is(err, context.Canceled)
	} else if probe != nil && r.graph.saved.Index.After(*probe).Status != cgc.Verified {
		r.gateBefore.State, r.gateBefore.Unverified = cgc.Drift, true
	}
}

// reply is the last reply, given the current gate. A query gets the worst gate that held while cgc worked.
func (r *request) reply(gate cgc.Gate) client.Reply {
	switch {
	case r.err != nil:
		return client.Reply{Fault: new(masked(r.err))}
	case !r.isQuery():
	case r.gateBefore.State != cgc.Clean:
		gate = r.gateBefore
	case gate.State == cgc.Clean && r.graph.runs != r.runsBefore:
		gate.State = cgc.Syncing
	}
	return client.Reply{Result: &client.Result{Answer: r.answer, Gate: gate}}
}
