package keeper

import (
	"errors"
	"slices"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"
	"agent-hud/internal/config"
)

// A scene is a state with one graph and one agent, on a locking database. The
// graph is clean, and nothing has happened for an hour.
type scene struct {
	*state
	g *graph
}

func newScene() scene {
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	g := &graph{
		settings: settings{
			target: client.Target{Root: "/shop"}, config: config.Default(), build: "b",
			runner: driver.Runner{Timeouts: driver.Timeouts{Version: time.Second, Query: time.Minute}},
		},
		saved: project.Saved{Index: cgc.Index{Status: cgc.Verified, Revision: "r"}, Build: "b"},
	}
	g.manifest.Tree = treeWith(1)
	g.compare(scan{began: now.Add(-time.Hour), tree: treeWith(1)})
	return scene{&state{
		now: now, graphs: []*graph{g}, disk: diskFacts{revision: "r", embedded: true, exclusive: true},
		agents: map[string]agent{"lease": {Agent: client.Agent{Session: "s"}, root: "/shop", arrived: now.Add(-time.Hour)}},
	}, g}
}

func treeWith(version byte) cgc.Tree {
	return cgc.Tree{Files: map[string]cgc.File{"a.py": {Sum: [16]byte{version}}}}
}

func (s scene) pass(d time.Duration) { s.now = s.now.Add(d) }

// scanFinds has a scan find this version of the file. The manifest has version 1.
func (s scene) scanFinds(version byte) { s.scanEnded(s.g, scan{began: s.now, tree: treeWith(version)}) }

// edit is an edit that has been scanned, and whose burst is over.
func (s scene) edit() {
	s.g.edited(s.now)
	s.pass(syncDelay)
	s.scanFinds(2)
}

// ask is a request whose scan has found this version.
func (s scene) ask(op client.Op, version byte) *request {
	s.requested(call{Request: client.Request{Op: op, Call: cgc.Call{Name: "find_code"}}}, s.g)
	s.scanFinds(version)
	return s.requests[len(s.requests)-1]
}

func (s scene) probeFindsNoChange() {
	s.probeEnded(s.g, probeResult{Probe: cgc.Probe{Found: true}, build: "b"})
}

func (s scene) join(a client.Agent) {
	s.agentRegistered("new", agent{a, "/shop", s.now}, s.g, true)
	s.scanFinds(1)
}

func (s scene) borrow(cli bool) {
	s.server.queue = append(s.server.queue, &borrower{runner: s.g.runner, cli: cli, arrived: s.now})
}

type planCase struct {
	given func(scene)
	want  action
	err   error
	// after is how long a wait lasts. Zero means until the next message.
	after time.Duration
}

func runPlanCases(t *testing.T, cases map[string]planCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			c.given(s)
			got, after := next(s.state), time.Duration(0)
			if !got.until.IsZero() {
				after = got.until.Sub(s.now)
			}
			if got.action != c.want || !errors.Is(got.err, c.err) || after != c.after {
				t.Errorf("got %q, %v, after %v; want %q, %v, after %v", got.action, got.err, after, c.want, c.err, c.after)
			}
		})
	}
}

func TestNextKeepsAGraphFresh(t *testing.T) {
	runPlanCases(t, map[string]planCase{
		"a clean graph needs nothing":     {given: func(scene) {}},
		"an edit's events arrive first":   {given: func(s scene) { s.g.edited(s.now) }, after: scanDelay},
		"then it is scanned":              {given: func(s scene) { s.g.edited(s.now); s.pass(scanDelay) }, want: startScan},
		"drift waits for the burst's end": {given: func(s scene) { s.g.edited(s.now); s.scanFinds(2) }, after: syncDelay},
		"the index is checked next":       {given: scene.edit, want: confirmIndex},
		"by a probe if others can write":  {given: func(s scene) { s.edit(); s.disk.exclusive = false }, want: startProbe},
		"or if someone has written":       {given: func(s scene) { s.edit(); s.disk.revision = "other" }, want: startProbe},
		"the run follows the check":       {given: func(s scene) { s.edit(); s.confirmed(s.g) }, want: startRun},
		"but not an old check":            {given: func(s scene) { s.edit(); s.confirmed(s.g); s.pass(time.Second) }, want: confirmIndex},
		"one job at a time":               {given: func(s scene) { s.edit(); s.job = &job{} }},
		"a run rests after the last":      {given: func(s scene) { s.edit(); s.g.restUntil = s.now.Add(time.Second) }, after: time.Second},
		"runs in a row are limited":       {given: func(s scene) { s.edit(); s.g.runsInARow = maxRunsInARow }},
		"auto sync can be off":            {given: func(s scene) { s.edit(); s.g.config.Freshness.AutoSync = false }},
		"a plain server is never emptied": {given: func(s scene) { s.edit(); s.g.saved.Manual = true }},
		"a fault is not retried":          {given: func(s scene) { s.edit(); s.g.saved.Fault.Cause = cgc.ErrFailed }},
		"endless edits are synced too": {given: func(s scene) {
			for range maxBurst/scanInterval + 1 {
				s.pass(scanInterval)
				s.scanFinds(2)
				s.g.edited(s.now.Add(time.Nanosecond))
			}
			s.pass(time.Millisecond)
		}, want: confirmIndex},
		"a finished run needs no further scan": {given: func(s scene) {
			s.edit()
			s.beginRun(s.g, cgc.Syncing, nil)
			after := scan{began: s.now, tree: treeWith(2)}
			s.runEnded(runResult{manifest: cgc.Manifest{Tree: after.tree}, after: after})
		}},
		"a graph closes with its last agent": {given: func(s scene) { s.agentLeft("lease") }, want: closeGraph},
		"its run gets a grace":               {given: func(s scene) { s.beginRun(s.g, cgc.Syncing, nil); s.agentLeft("lease") }, after: shutdownGrace},
		"and is then cancelled": {given: func(s scene) {
			s.beginRun(s.g, cgc.Syncing, nil)
			s.agentLeft("lease")
			s.pass(shutdownGrace)
		}, want: cancelRun},
	})
}

func TestNextSharesTheDatabase(t *testing.T) {
	runPlanCases(t, map[string]planCase{
		"a new agent's graph is checked":      {given: func(s scene) { s.join(client.Agent{}) }, want: confirmIndex},
		"which ends its start":                {given: func(s scene) { s.join(client.Agent{}); s.confirmed(s.g) }, want: endSessionStart},
		"its own server goes first":           {given: func(s scene) { s.join(client.Agent{OwnServer: true}) }, want: postponeCheck},
		"but not for ever":                    {given: func(s scene) { s.join(client.Agent{OwnServer: true}); s.pass(ownServerWait) }, want: confirmIndex},
		"on FalkorDB Lite any agent's may":    {given: func(s scene) { s.join(client.Agent{}); s.disk.falkorLite = true }, want: postponeCheck},
		"a lock is reported, not run into":    {given: func(s scene) { s.edit(); s.disk.Locked = true }, want: reportLock},
		"an unknown holder is tried again":    {given: func(s scene) { s.disk.Locked = true; s.lockFound(s.g); s.lockFound(s.g) }, after: 2 * minLockRetry},
		"a known holder is only waited for":   {given: func(s scene) { s.disk.Locked, s.disk.holderAlive = true, true; s.lockFound(s.g) }},
		"a dead keeper's server closes first": {given: func(s scene) { s.edit(); s.orphanDeadline = s.now.Add(orphanWait) }, after: orphanPoll},
	})
}

func TestNextServesRequests(t *testing.T) {
	fullRun := func(s scene) { s.job = &job{graph: &graph{}, run: cgc.Indexing, full: true} }
	runPlanCases(t, map[string]planCase{
		"a look scans first":         {given: func(s scene) { s.requested(call{Request: client.Request{Op: client.OpLook}}, s.g) }, want: startScan},
		"and checks nothing":         {given: func(s scene) { s.ask(client.OpLook, 1) }, want: sendReply},
		"status checks":              {given: func(s scene) { s.ask(client.OpStatus, 1) }, want: confirmIndex},
		"except during a long run":   {given: func(s scene) { fullRun(s); s.ask(client.OpStatus, 1) }, want: sendReply},
		"which is then the cause":    {given: func(s scene) { fullRun(s); s.g.setIndex(cgc.Index{}); s.ask(client.OpStatus, 1) }, want: reportBusy},
		"sync always probes":         {given: func(s scene) { s.ask(client.OpSync, 1); s.confirmed(s.g) }, want: startProbe},
		"and leaves a clean graph":   {given: func(s scene) { s.ask(client.OpSync, 1); s.probeFindsNoChange() }, want: finishRequest},
		"rebuild does not":           {given: func(s scene) { s.ask(client.OpRebuild, 1); s.probeFindsNoChange() }, want: startRun},
		"index leaves an index":      {given: func(s scene) { s.ask(client.OpIndex, 2); s.probeFindsNoChange() }, want: finishRequest, err: errAlreadyIndexed},
		"sync needs an index":        {given: func(s scene) { s.ask(client.OpSync, 1); s.probeEnded(s.g, probeResult{}) }, want: finishRequest, err: cgc.ErrNoIndex},
		"a clean graph is asked":     {given: func(s scene) { s.ask(client.OpCall, 1); s.confirmed(s.g) }, want: startRequest},
		"a stale one is synced":      {given: func(s scene) { s.ask(client.OpCall, 2); s.confirmed(s.g) }, want: startRun},
		"the query waits for that":   {given: func(s scene) { s.beginRun(s.g, cgc.Syncing, s.ask(client.OpCall, 2)) }, after: client.SyncWaitTimeout},
		"but not for a long run":     {given: func(s scene) { fullRun(s); s.ask(client.OpCall, 2) }, want: startRequest},
		"no index is no answer":      {given: func(s scene) { s.ask(client.OpCall, 1); s.probeEnded(s.g, probeResult{}) }, want: finishRequest, err: cgc.ErrNoIndex},
		"a lock fails a call":        {given: func(s scene) { s.ask(client.OpTools, 1); s.disk.Locked = true }, want: rejectRequest},
		"the rest of a wait is cut":  {given: func(s scene) { s.beginRun(s.g, cgc.Syncing, s.ask(client.OpCall, 2)); s.pass(client.SyncWaitTimeout) }, want: startRequest},
		"an unknown request is told": {given: func(s scene) { s.ask("new", 1) }, want: sendReply},
	})
}

func TestNextLendsTheServer(t *testing.T) {
	up := func(s scene) { s.server.phase, s.server.warm = running, true }
	runPlanCases(t, map[string]planCase{
		"started on demand":           {given: func(s scene) { s.borrow(false) }, want: startServer},
		"not into a lock":             {given: func(s scene) { s.borrow(false); s.disk.Locked = true }, want: refuseBorrower, err: cgc.ErrLocked},
		"shared":                      {given: func(s scene) { up(s); s.server.borrowers = 1; s.borrow(false) }, want: lendServer},
		"replaced when dead":          {given: func(s scene) { up(s); s.server.dead = true; s.borrow(false) }, want: stopServer},
		"replaced for other settings": {given: func(s scene) { up(s); s.server.identity = "other"; s.borrow(false) }, want: stopServer},
		"stopped for the CLI":         {given: func(s scene) { up(s); s.borrow(true) }, want: stopServer},
		"never under a borrower":      {given: func(s scene) { up(s); s.server.borrowers = 1; s.borrow(true) }},
		"the CLI has it alone":        {given: func(s scene) { s.borrow(true) }, want: lendDatabase},
		"a wait has a deadline":       {given: func(s scene) { s.server.phase = lentToCLI; s.borrow(false); s.pass(time.Minute) }, want: refuseBorrower, err: cgc.ErrTimedOut},
		"kept while warm":             {given: up},
		"not once it has grown":       {given: func(s scene) { up(s); s.server.bloated = true }, want: stopServer},
		"unless it is in use":         {given: func(s scene) { up(s); s.server.bloated, s.server.borrowers = true, 1 }},
		"not after a mere probe":      {given: func(s scene) { s.server.phase = running }, want: stopServer},
		"nor for an agent's own":      {given: func(s scene) { up(s); s.join(client.Agent{OwnServer: true}) }, want: stopServer},
		"nor at the end":              {given: func(s scene) { up(s); s.closing = true }, want: stopServer},
	})
}

// The state may be saved after any event, and the keeper killed right then.
func TestNoEventSavesACleanGraphDuringARun(t *testing.T) {
	events := []func(scene){
		func(s scene) { s.ask(client.OpStatus, 1) },
		func(s scene) { s.ask(client.OpCall, 1) },
		func(s scene) { s.scanFinds(1) },
		func(s scene) { s.g.edited(s.now) },
		func(s scene) { s.join(client.Agent{}) },
		func(s scene) { s.agentLeft("lease") },
		func(s scene) { s.g.ownServerAnswered(); _ = s.assessWithoutOpening(s.g) },
	}
	for _, kind := range []cgc.State{cgc.Syncing, cgc.Rebuilding} {
		for first := range events {
			s := newScene()
			s.beginRun(s.g, kind, nil)
			for i, event := range slices.Concat(events[first:], events[:first]) {
				event(s)
				evidence, _ := s.evidence(s.g)
				if saved, shown := s.toSave(s.g).Index.Status, evidence.Gate().State; saved != cgc.Incomplete || shown != kind {
					t.Fatalf("after event %d: saved %s, shown %s", (first+i)%len(events), saved, shown)
				}
			}
		}
	}
}

func TestAnOlderScanDoesNotHideAnEditMadeDuringARun(t *testing.T) {
	s := newScene()
	s.edit()
	s.beginRun(s.g, cgc.Syncing, nil)
	after := scan{began: s.now, tree: treeWith(2)}
	s.pass(time.Second)
	s.scanFinds(3)
	s.runEnded(runResult{manifest: cgc.Manifest{Tree: after.tree}, after: after})
	if s.isClean(s.g) {
		t.Error("the graph is clean")
	}
}
