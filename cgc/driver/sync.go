package driver

import (
	"context"
	"time"

	"agent-hud/cgc"
)

// Run is one attempt to make a graph match the disk.
type Run struct {
	// Kind is Indexing, Syncing or Rebuilding.
	Kind cgc.State
	// Base is what the graph is known to hold. Without it, every file is written.
	Base *cgc.Manifest
	// Before is a scan from just before the run.
	Before cgc.Tree
}

// Refresh has an Incremental server carry out the run, and returns the manifest
// of what the graph is then proven to hold.
func (r Runner) Refresh(ctx context.Context, server *Server, run Run, progress func(percent int)) (cgc.Manifest, error) {
	var changed []string
	if run.Base != nil {
		changed = []string{}
		for _, file := range run.Base.Drift(run.Before) {
			changed = append(changed, file.Path)
		}
	}
	server.writing.Store(true)
	defer server.writing.Store(false)
	err := server.ask(ctx, cgc.Call{Name: refreshTool, Arguments: map[string]any{
		"root": r.Root, "changed": changed, "rebuild": run.Kind == cgc.Rebuilding, "ignore_file": r.IgnoreFile,
	}}, new(any))

	// A large project may take any time, so the timeout is for a run that has stalled.
	for done, moved := 0, time.Now(); err == nil; {
		var job struct {
			Running     bool
			Done, Total int
			Failure     string
			Files       []string
		}
		switch err = server.ask(ctx, cgc.Call{Name: progressTool, Arguments: map[string]any{}}, &job); {
		case err != nil:
		case job.Failure != "":
			return cgc.Manifest{}, cgc.ErrFailed.WithDetail(job.Failure)
		case !job.Running:
			return r.verify(ctx, server, run.Before, job.Files)
		case job.Done != done:
			done, moved = job.Done, time.Now()
			progress(min(99, 100*job.Done/max(job.Total, 1)))
		case time.Since(moved) > r.Timeouts.Maintenance:
			err = cgc.TimedOut(r.Timeouts.Maintenance)
		}
	}
	server.Stop() // Nothing else ends its writing.
	return cgc.Manifest{}, err
}

// Prime has an Incremental server parse the workspace in the background, once,
// which is most of the work of its first Refresh. It writes nothing.
func (r Runner) Prime(ctx context.Context, server *Server) error {
	return server.ask(ctx, cgc.Call{Name: refreshTool, Arguments: map[string]any{"root": r.Root, "prime": true, "ignore_file": r.IgnoreFile}}, new(any))
}

// Reindex carries out the run with cgc's command line, where no server is
// Incremental. The graph is empty meanwhile. Verify comes next.
func (r Runner) Reindex(ctx context.Context, replace bool) error {
	// `cgc index` skips a workspace that it knows, or merges into it and keeps
	// what was removed.
	verb, success := "index", "Successfully finished indexing"
	if replace {
		verb, success = "update", "Successfully re-indexed"
	}
	out, err := r.run(ctx, invocation{args: []string{verb, r.Root}, timeout: r.Timeouts.Maintenance, grace: writerGrace})
	// A run that cgc gave up on also claims success, but prints no summary.
	if err == nil && (!out.mentions(success) || !out.mentions("Total scanned files", "Function nodes")) {
		return cgc.ErrGarbled.WithDetail(out.excerpt())
	}
	return err
}

// Verify is the manifest of what the graph is proven to hold after a Reindex.
func (r Runner) Verify(ctx context.Context, server *Server, run Run) (cgc.Manifest, error) {
	files, err := r.filesInGraph(ctx, server)
	if err != nil {
		return cgc.Manifest{}, err
	}
	return r.verify(ctx, server, run.Before, files)
}

// verify turns the scan from the start of a run into that run's manifest.
func (r Runner) verify(ctx context.Context, server *Server, before cgc.Tree, files []string) (cgc.Manifest, error) {
	after, err := r.Scan(before, nil)
	if err != nil {
		return cgc.Manifest{}, err
	}
	seen, err := r.Probe(ctx, server)
	switch {
	case err != nil:
		return cgc.Manifest{}, err
	case !seen.Found:
		return cgc.Manifest{}, cgc.ErrGarbled.WithDetail("cgc reported success, but its database lacks the project.")
	case seen.Files == 0 && len(before.Files) > 0:
		return cgc.Manifest{}, cgc.ErrNoGrammars.WithDetail("cgc downloads a grammar for each language on first use, and skips the files if that fails.")
	}
	manifest := r.ManifestOf(before, after, files)
	manifest.IndexedAt, manifest.Seen = seen.IndexedAt, seen
	return manifest, nil
}
