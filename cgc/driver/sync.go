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
	// Before is a scan from before the run.
	Before cgc.Tree
}

// Written is what the graph holds after a run, as read back from it.
type Written struct {
	cgc.Probe
	// Files has the relative path of each file in the graph.
	Files []string
	// Unparsed names those of them whose code is not all there. Only the driver can tell.
	Unparsed []cgc.UnparsedFile
}

var errConcurrentWrite = cgc.ErrFailed.WithDetail("Another program wrote to this project's graph during the run.")

// Refresh has an Incremental server carry out the run.
func (r Runner) Refresh(ctx context.Context, server *Server, run Run, progress func(percent int)) (Written, error) {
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
			Memory      int64
			// Base is the stamp of the graph that the run built on, if it did, and Stamp its own.
			Base, Stamp time.Time
			Files       []string
			Unparsed    []cgc.UnparsedFile
		}
		switch err = server.ask(ctx, cgc.Call{Name: progressTool, Arguments: map[string]any{}}, &job); {
		case err != nil:
		case job.Failure != "":
			return Written{}, cgc.ErrFailed.WithDetail(job.Failure)
		case !job.Running && run.Base != nil && !job.Base.IsZero() && !job.Base.Equal(run.Base.IndexedAt):
			return Written{}, errConcurrentWrite
		case !job.Running:
			server.growth.note(r.Root, job.Memory)
			return r.verify(ctx, server, run, Written{Probe: cgc.Probe{IndexedAt: job.Stamp}, Files: job.Files, Unparsed: job.Unparsed})
		case job.Done != done:
			done, moved = job.Done, time.Now()
			progress(min(99, 100*job.Done/max(job.Total, 1)))
		case time.Since(moved) > r.Timeouts.Maintenance:
			err = cgc.TimedOut(r.Timeouts.Maintenance)
		}
	}
	server.Stop() // Nothing else ends its writing.
	return Written{}, err
}

// Preparse has an Incremental server parse the workspace in the background, once,
// which is most of the work of its first Refresh. It writes nothing.
func (r Runner) Preparse(ctx context.Context, server *Server) error {
	return server.ask(ctx, cgc.Call{Name: refreshTool, Arguments: map[string]any{"root": r.Root, "prime": true, "ignore_file": r.IgnoreFile}}, new(any))
}

// Reindex carries out the run with cgc's command line, where no server is
// Incremental. The graph is empty meanwhile. ReadBack comes next.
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

// ReadBack reads what the graph holds after a Reindex.
func (r Runner) ReadBack(ctx context.Context, server *Server, run Run) (Written, error) {
	files, err := r.filesInGraph(ctx, server)
	if err != nil {
		return Written{}, err
	}
	return r.verify(ctx, server, run, Written{Files: files})
}

// verify probes the graph, since cgc also reports success for a run that wrote nothing.
func (r Runner) verify(ctx context.Context, server *Server, run Run, written Written) (Written, error) {
	seen, err := r.Probe(ctx, server)
	switch {
	case err != nil:
		return Written{}, err
	case !seen.Found:
		return Written{}, cgc.ErrGarbled.WithDetail("cgc reported success, but its database lacks the project.")
	case seen.Unfinished || !written.IndexedAt.IsZero() && !written.IndexedAt.Equal(seen.IndexedAt):
		return Written{}, errConcurrentWrite
	case seen.Files == 0 && len(run.Before.Files) > 0:
		return Written{}, cgc.ErrNoGrammars.WithDetail("cgc downloads a grammar for each language on first use, and skips the files if that fails.")
	}
	written.Probe = seen
	return written, nil
}
