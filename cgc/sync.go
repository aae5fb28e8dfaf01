package cgc

import (
	"context"
	"errors"
	"path/filepath"
)

// ErrNotBegun marks a failed run that left the index as it was.
var ErrNotBegun = errors.New("the index was not touched")

// Reindex has cgc parse the whole workspace, in place of any index that it has,
// and returns the manifest of what the graph is then proven to hold.
func (r Runner) Reindex(ctx context.Context, replace bool) (Manifest, error) {
	before, err := r.Scan(Tree{}, nil)
	if err != nil {
		return Manifest{}, err
	}
	// `cgc index` skips a workspace that it knows, or merges into it and keeps
	// what was removed.
	verb, success := "index", "Successfully finished indexing"
	if replace {
		verb, success = "update", "Successfully re-indexed"
	}
	out, err := r.run(ctx, r.Timeouts.Maintenance, writerGrace, verb, r.Root)
	if errors.Is(err, ErrLocked) {
		return Manifest{}, errors.Join(err, ErrNotBegun)
	} else if err != nil {
		return Manifest{}, err
	}
	// A run that cgc gave up on also claims success, but prints no summary.
	if !out.mentions(success) || !out.mentions("Total scanned files", "Function nodes") {
		return Manifest{}, errGarbled.with(out.lastWords())
	}
	return r.vouch(ctx, r, before)
}

// vouch turns the scan from the start of a run into that run's manifest.
func (s Setup) vouch(ctx context.Context, db Querier, before Tree) (Manifest, error) {
	after, err := s.Scan(before, nil)
	if err != nil {
		return Manifest{}, err
	}
	seen, err := s.Probe(ctx, db)
	switch {
	case err != nil:
		return Manifest{}, err
	case !seen.Found:
		return Manifest{}, errGarbled.with("cgc reported success, but its database lacks the project.")
	case seen.Files == 0 && len(after.Files) > 0:
		return Manifest{}, errNoGrammars.with("cgc downloads a grammar for each language on first use, and skips the files if that fails.")
	}
	inGraph, err := s.filesInGraph(ctx, db)
	if err != nil {
		return Manifest{}, err
	}

	manifest := Manifest{IndexedAt: seen.IndexedAt, Tree: Tree{Taken: before.Taken, Files: map[string]File{}}}
	for path, file := range before.Files {
		if !inGraph[path] && !s.isLink(path) {
			continue
		}
		if after.Files[path] != file {
			file = File{} // Written during the run: cgc may have read any version.
		}
		manifest.Files[path] = file
	}
	ignores := s.ignores()
	for path := range inGraph {
		if _, known := before.Files[path]; !known && parsed(filepath.Base(path)) && !ignores.ignored(path, false) {
			manifest.Files[path] = File{} // Created during the run, and perhaps gone again.
		}
	}
	return manifest, nil
}

// isLink reports a file that cgc knows under the name of its target.
func (s Setup) isLink(path string) bool {
	path = filepath.Join(s.Root, path)
	target, err := filepath.EvalSymlinks(path)
	return err == nil && target != path
}
