package cgc

import (
	"context"
	"path/filepath"
	"time"
)

// Run is one attempt to make a graph match the disk.
type Run struct {
	// Kind is Indexing, Syncing or Rebuilding.
	Kind State
	// Base is what the graph is known to hold. Without it, every file is written.
	Base *Manifest
	// Before is a scan from just before the run.
	Before Tree
}

// Refresh has an Incremental server carry out the run, and returns the manifest
// of what the graph is then proven to hold.
func (r Runner) Refresh(ctx context.Context, server *Server, run Run, progress func(percent int)) (Manifest, error) {
	var changed []string
	if run.Base != nil {
		changed = []string{}
		for _, file := range run.Base.Drift(run.Before) {
			changed = append(changed, file.Path)
		}
	}
	server.writing.Store(true)
	defer server.writing.Store(false)
	err := server.ask(ctx, Call{refreshTool, map[string]any{
		"root": r.Root, "changed": changed, "rebuild": run.Kind == Rebuilding, "ignore_file": r.ignoreFile,
	}}, new(any))

	// A large project may take any time, so the timeout is for a run that has stalled.
	for done, moved := 0, time.Now(); err == nil; {
		var job struct {
			Running     bool
			Done, Total int
			Failure     string
			Files       []string
		}
		switch err = server.ask(ctx, Call{progressTool, map[string]any{}}, &job); {
		case err != nil:
		case job.Failure != "":
			return Manifest{}, errFailed.with(job.Failure)
		case !job.Running:
			return r.vouch(ctx, server, run.Before, job.Files)
		case job.Done != done:
			done, moved = job.Done, time.Now()
			progress(min(99, 100*job.Done/max(job.Total, 1)))
		case time.Since(moved) > r.Timeouts.Maintenance:
			err = TimedOut(r.Timeouts.Maintenance)
		}
	}
	server.Stop() // Nothing else ends its writing.
	return Manifest{}, err
}

// Prime has an Incremental server parse the workspace in the background, once,
// which is most of the work of its first Refresh. It writes nothing.
func (s Setup) Prime(ctx context.Context, server *Server) error {
	return server.ask(ctx, Call{refreshTool, map[string]any{"root": s.Root, "prime": true, "ignore_file": s.ignoreFile}}, new(any))
}

// Reindex carries out the run with cgc's command line, where no server is
// Incremental. The graph is empty meanwhile. Vouch comes next.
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
		return errGarbled.with(out.lastWords())
	}
	return err
}

// Vouch is the manifest of what the graph is proven to hold after a Reindex.
func (s Setup) Vouch(ctx context.Context, server *Server, run Run) (Manifest, error) {
	files, err := s.filesInGraph(ctx, server)
	if err != nil {
		return Manifest{}, err
	}
	return s.vouch(ctx, server, run.Before, files)
}

// vouch turns the scan from the start of a run into that run's manifest.
func (s Setup) vouch(ctx context.Context, server *Server, before Tree, files []string) (Manifest, error) {
	after, err := s.Scan(before, nil)
	if err != nil {
		return Manifest{}, err
	}
	seen, err := s.Probe(ctx, server)
	switch {
	case err != nil:
		return Manifest{}, err
	case !seen.Found:
		return Manifest{}, errGarbled.with("cgc reported success, but its database lacks the project.")
	case seen.Files == 0 && len(before.Files) > 0:
		return Manifest{}, errNoGrammars.with("cgc downloads a grammar for each language on first use, and skips the files if that fails.")
	}
	manifest := s.manifestOf(before, after, files)
	manifest.IndexedAt, manifest.Seen = seen.IndexedAt, seen
	return manifest, nil
}

// manifestOf says which version of each file the graph got from a run.
func (s Setup) manifestOf(before, after Tree, files []string) Manifest {
	m := Manifest{Tree: Tree{Taken: before.Taken, Files: map[string]File{}}, skipped: map[string]File{}}
	inGraph, ignores := make(map[string]bool, len(files)), s.ignores()
	for _, path := range files {
		inGraph[path] = true
		if _, known := before.Files[path]; !known && filepath.IsLocal(path) && parsed(filepath.Base(path)) && !ignores.ignored(path, false) {
			m.Files[path] = File{} // Created during the run, and perhaps gone again.
		}
	}
	for path, file := range before.Files {
		switch {
		case after.Files[path] != file:
			m.Files[path] = File{} // Written during the run: cgc may have read any version.
		case inGraph[path] || describesBuild(filepath.Base(path)) || s.isLink(path):
			m.Files[path] = file
		default:
			m.skipped[path] = file
		}
	}
	return m
}

// isLink reports a file that cgc knows under the name of its target.
func (s Setup) isLink(path string) bool {
	path = filepath.Join(s.Root, path)
	target, err := filepath.EvalSymlinks(path)
	return err == nil && target != path
}
