package keeper

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"
	"agent-hud/internal/store"
)

// errNotBegun marks a failed run that left the index as it was.
var errNotBegun = errors.New("the index was not touched")

// runResult is how a run ended.
type runResult struct {
	manifest cgc.Manifest
	// after is the scan that verified the run.
	after scan
	err   error
	// remains is a probe of what a failed run left behind.
	remains *probeResult
}

// beginRun makes a run the job. r, which may be nil, is the request that it is for.
func (s *state) beginRun(g *graph, kind cgc.State, r *request) driver.Run {
	run := driver.Run{Kind: kind, Before: g.tree}
	if kind == cgc.Syncing && g.saved.Manual {
		kind = cgc.Rebuilding
	} else if kind == cgc.Syncing && g.verified() {
		run.Base = new(g.manifest)
	}
	s.job = &job{graph: g, request: r, began: s.now, run: kind, full: run.Base == nil, automatic: r == nil || r.runKind() == ""}
	g.runs++
	g.burstBegan = s.now
	if s.job.automatic {
		g.runsInARow++
		g.sessionStarting = false
		if kind == cgc.Syncing && !g.verified() {
			g.fullSyncs++
		}
	}
	if r != nil {
		r.synced = true
		if !s.job.automatic {
			r.stage = working
		}
	}
	return run
}

// runEnded records what the graph is known to hold after the job's run.
func (s *state) runEnded(result runResult) {
	j, g := s.job, s.job.graph
	s.job = nil
	switch err := result.err; {
	case err == nil:
		if result.manifest.Probe.Overlaps {
			s.newEpoch()
		}
		g.manifest = result.manifest
		g.setIndex(cgc.Index{Status: cgc.Verified, IndexedAt: g.manifest.IndexedAt, Size: g.manifest.Probe.Size, Revision: s.revision()})
		g.compare(result.after)
	case errors.Is(err, errNotBegun):
		g.saved.Fault, g.mayHaveChanged, g.checkDue = masked(err), true, true
	case cgc.AsFault(err).State() == cgc.Unindexed:
		g.setIndex(cgc.Index{Status: cgc.Absent, Revision: s.revision()})
		g.saved.Fault = masked(err)
	default:
		g.setIndex(cgc.Index{Status: cgc.Incomplete})
		g.saved.Failure = masked(err).Error()
		if result.remains != nil {
			s.probeEnded(g, *result.remains)
		}
	}
	if j.request == nil {
		// Resting as long as the run took leaves half the machine to an agent that edits without end.
		g.restUntil = s.now.Add(min(s.now.Sub(j.began), maxSyncRest))
	} else if !j.automatic {
		j.request.finish(cgc.Answer{}, result.err)
	}
}

// run writes the graph and verifies it. An edit costs two scans: the one that
// found it, which is run.Before, and the one here, which also gives the next drift.
func (w worker) run(ctx context.Context, run driver.Run, files *project.Watch) (result runResult) {
	var err error
	if run.Before.Files == nil {
		if run.Before, err = files.Scan(); err != nil {
			return runResult{err: errors.Join(err, errNotBegun)}
		}
	}
	written, err := w.write(ctx, run)
	if err == nil {
		// If this scan fails, its tree is empty, and the manifest counts every file as changed.
		result.after = scanFiles(files)
		result.manifest = w.runner.ManifestOf(run.Before, result.after.tree, written.Files, written.Unparsed...)
		result.manifest.IndexedAt, result.manifest.Probe = written.IndexedAt, written.Probe
		err = store.WriteFile(w.runner.ManifestPath(), result.manifest.Encode())
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, errNotBegun) && cgc.AsFault(err).State() != cgc.Unindexed {
		result.remains = new(w.probe(ctx))
	}
	result.err = err
	return result
}

// write has the server carry out the run, or cgc's command line if the server cannot.
func (w worker) write(ctx context.Context, run driver.Run) (written driver.Written, err error) {
	var begun, incremental bool
	var existing cgc.Probe
	if err = w.runner.Prepare(ctx); err == nil {
		err = w.withServer(ctx, func(server *driver.Server) (err error) {
			if begun, incremental = true, server.Incremental(); !incremental {
				existing, err = w.runner.Probe(ctx, server)
				return err
			}
			w.keepServer()
			written, err = w.runner.Refresh(ctx, server, run, w.reportProgress(run.Kind))
			return err
		})
	}
	if !begun {
		return written, errors.Join(err, errNotBegun)
	} else if err != nil || incremental {
		return written, err
	}
	if err := w.withCLI(ctx, func() error { return w.runner.Reindex(ctx, existing.Found) }); err != nil {
		return written, err
	}
	err = w.withServer(ctx, func(server *driver.Server) (err error) {
		written, err = w.runner.ReadBack(ctx, server, run)
		return err
	})
	return written, err
}

// reportProgress says how far a run has got, once it has turned out to be long.
func (w worker) reportProgress(kind cgc.State) func(percent int) {
	began := time.Now()
	shown, noted := began, began
	return func(percent int) {
		if time.Since(shown) >= progressInterval {
			shown = time.Now()
			w.send(func(s *state) { s.job.percent = percent })
		}
		if time.Since(noted) >= noteInterval {
			noted = time.Now()
			text := fmt.Sprintf("%s: %d%% after %s", kind, percent, time.Since(began).Round(time.Second))
			w.send(func(s *state) {
				if !s.job.automatic {
					s.job.request.note(text)
				}
			})
		}
	}
}
