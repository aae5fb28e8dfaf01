package keeper

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

// do carries out a step. It never waits: what is slow goes to a worker.
func (db *database) do(st step) {
	s, g, r := &db.state, st.graph, st.request
	switch st.action {
	case startScan:
		db.startScan(g)
	case closeGraph:
		db.closeGraph(g)

	case confirmIndex:
		s.confirmed(g)
	case startProbe:
		db.startProbe(g)
	case reportLock:
		s.lockFound(g)
		db.awaitLockHolder(g)
	case postponeCheck:
		_ = s.assessWithoutOpening(g)
		g.checkDue, g.retryAt = false, s.now.Add(ownServerPoll)
	case reportBusy:
		g.saved.Fault, g.checkDue = cgc.Fault{Cause: cgc.ErrOtherRun}, true

	case endSessionStart:
		s.startEnded(g)
	case startPreparse:
		db.startPreparse(g)
	case startRun:
		db.startRun(g, st.run, r)
	case cancelRun:
		s.job.cancelAt = time.Time{}
		db.cancelRun()

	case startRequest:
		db.startRequest(r)
	case finishRequest:
		if errors.Is(st.err, errAlreadyIndexed) {
			r.note("This project is already indexed.")
			st.err = nil
		}
		r.finish(cgc.Answer{}, st.err)
	case rejectRequest:
		r.finish(cgc.Answer{}, s.assessWithoutOpening(g))
		g.checkDue = true
	case replyNotReady:
		db.replyNotReady(r)
	case sendReply:
		db.sendReply(r)

	case startServer, stopServer, lendServer, lendDatabase, refuseBorrower:
		db.doServerStep(st)
	}
}

func (db *database) closeGraph(g *graph) {
	store.Log("keeper", db.publish(g))
	db.unwatch(g)
	db.resources[g].stopLockWait()
	delete(db.resources, g)
	db.state.graphs = slices.DeleteFunc(db.state.graphs, func(other *graph) bool { return other == g })
}

func (db *database) startScan(g *graph) {
	files := db.watch(g)
	g.scanning = true
	db.spawn(func() message {
		result := scanFiles(files)
		return func(s *state) { s.scanEnded(g, result) }
	})
}

func (db *database) startProbe(g *graph) {
	w, private := db.workerFor(g), g.private
	g.beginCheck()
	db.state.job = &job{graph: g}
	db.spawn(func() message {
		result := w.probe(db.ctx)
		return func(s *state) {
			if s.job = nil; result.err != nil && !slices.Equal(private, g.private) {
				g.mayHaveChanged, g.checkDue = true, true // The server's address or password came meanwhile.
			} else {
				s.probeEnded(g, result)
			}
		}
	})
}

func (db *database) startPreparse(g *graph) {
	w := db.workerFor(g)
	g.preparseDue, db.state.job = false, &job{graph: g}
	db.spawn(func() message {
		_ = w.preparse(db.ctx) // A fault will show when it matters.
		return func(s *state) { s.job = nil }
	})
}

func (db *database) startRun(g *graph, kind cgc.State, r *request) {
	s := &db.state
	run := s.beginRun(g, kind, r)
	// The records are written before cgc starts, so that no crash can leave them clean.
	if err := db.publish(g); err != nil {
		s.runEnded(runResult{err: errors.Join(err, errNotBegun)})
		return
	}
	if !s.job.automatic {
		if _, err := os.Lstat(filepath.Join(g.target.Root, ".cgcignore")); err != nil && (kind != cgc.Syncing || g.saved.Manual) {
			r.note("cgc will write .cgcignore into the project.")
		}
		r.note(string(kind) + "…")
	}
	ctx, cancel := context.WithCancel(db.ctx)
	db.cancelRun = cancel
	w, files, commanded := db.workerFor(g), db.watch(g), !s.job.automatic
	db.spawn(func() message {
		defer cancel()
		result := w.run(ctx, run, files)
		return func(s *state) {
			if commanded && kind == cgc.Indexing && db.id.FellBack() {
				r.note("FalkorDB Lite does not run here, so cgc keeps the graph in " + db.id.Actual().Backend + ".")
			}
			s.runEnded(result)
		}
	})
}

func (db *database) startRequest(r *request) {
	s, g, w, req := &db.state, r.graph, db.workerFor(r.graph), r.Request
	r.stage = working
	if r.isQuery() {
		db.startQuery(r, w)
		return
	}
	isJob := r.isWrite() || r.Command.Reads
	if isJob {
		s.job = &job{graph: g, request: r}
	}
	db.spawn(func() message {
		answer, err := w.serve(db.ctx, req)
		return func(s *state) {
			if r.finish(answer, err); isJob {
				s.job = nil
			}
			if r.isWrite() {
				s.newEpoch()
				r.since, r.needsCheck = s.now, true
			}
		}
	})
}

func (db *database) startQuery(r *request, w worker) {
	if len(r.callers) == 0 {
		db.spawn(func() message {
			err := w.ensureServer(db.ctx)
			return func(s *state) { s.queryAnswered(r, cgc.Answer{}, nil, err) }
		})
		return
	}
	store.Log("keeper", db.publish(r.graph))
	r.gateBefore, r.runsBefore = db.resources[r.graph].gate, r.graph.runs
	call, recheck := r.Call, !db.state.disk.exclusive && r.gateBefore.State == cgc.Clean
	wanted, cancel := context.WithCancel(db.ctx)
	r.cancel = cancel
	db.spawn(func() message {
		defer cancel()
		answer, probe, err := w.query(db.ctx, wanted, call, recheck)
		return func(s *state) { s.queryAnswered(r, answer, probe, err) }
	})
}

// replyNotReady replies to a query, which goes on without its caller.
func (db *database) replyNotReady(r *request) {
	store.Log("keeper", db.publish(r.graph))
	result := client.Result{Gate: db.resources[r.graph].gate}
	r.callers[0].reply(client.Reply{Result: &result, Fault: &cgc.Fault{Cause: cgc.ErrNotReady}})
	r.callers = nil
}

func (db *database) sendReply(r *request) {
	db.saveTracker()
	store.Log("keeper", db.publish(r.graph)) // The client may read the records next.
	for _, c := range r.callers {
		c.reply(r.reply(db.resources[r.graph].gate))
	}
	db.state.requests = slices.DeleteFunc(db.state.requests, func(other *request) bool { return other == r })
}

// awaitLockHolder checks g again when the process with the lock has ended.
func (db *database) awaitLockHolder(g *graph) {
	res := db.resources[g]
	res.stopLockWait()
	if !db.state.disk.holderAlive {
		return
	}
	holder, _ := proc.Of(db.state.disk.Holder) // If it has just gone, the wait ends at once.
	ctx, cancel := context.WithCancel(db.ctx)
	res.stopLockWait = cancel
	go func() {
		if holder.Wait(ctx) == nil {
			db.send(func(*state) { g.checkDue = true })
		}
	}()
}

// watch returns the watch on g's files, and starts it if need be.
func (db *database) watch(g *graph) *project.Watch {
	res := db.resources[g]
	if res.watch != nil && res.watch.Matches(g.runner.Setup) {
		return res.watch
	}
	db.unwatch(g)
	ctx, cancel := context.WithCancel(db.ctx)
	files := g.runner.Watch(watch.Native(), g.manifest.Tree)
	res.watch, res.stopWatch = files, cancel
	go func() {
		for {
			select {
			case at := <-files.Changed:
				db.send(func(*state) { g.edited(at) })
				time.Sleep(eventInterval)
			case <-ctx.Done():
				return
			}
		}
	}()
	return files
}

func (db *database) unwatch(g *graph) {
	if res := db.resources[g]; res.watch != nil {
		res.stopWatch()
		res.watch.Close()
		res.watch = nil
	}
}
