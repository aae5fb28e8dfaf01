package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/internal/watch"
	"agent-hud/workspace"
)

// These bound what one tree takes from the kernel: a watch for each directory or, with kqueue, a descriptor for each
// entry. The tree leaves some of the budget to the session's files.
const maxWatches, maxDescriptors = 4000, watch.Descriptors * 3 / 4

// Sources says how to learn that a Status has changed.
type Sources struct {
	// Paths are the files and directories to watch. They need not exist.
	Paths []string
	// Partial is set if a change can escape Paths, so that the status must be polled too.
	Partial bool
}

// ReadWithSources is Read for a caller that follows the status.
func ReadWithSources(ctx context.Context, root string) (*Status, Sources, error) {
	if !scannable(root) {
		return nil, Sources{}, nil
	}
	dotGit := filepath.Join(root, ".git")
	if !workspace.IsCheckout(root) {
		return nil, Sources{Paths: []string{dotGit}}, nil
	}
	failed := Sources{Paths: []string{dotGit}, Partial: true}
	repo, err := Open(ctx, root)
	if err != nil {
		return nil, failed, err
	}
	status, branches, err := repo.status(ctx)
	if err != nil {
		return nil, failed, err
	}
	sources := Sources{Paths: gitPaths(root, branches)}
	tree := treeDirs{kernel: watch.Native(), dirs: map[string]bool{}}
	if sources.Partial = !tree.addRepo(ctx, repo); !sources.Partial {
		sources.Paths = slices.AppendSeq(sources.Paths, maps.Keys(tree.dirs))
	}
	return status, sources, nil
}

// gitPaths lists the top of a work tree and where git keeps its index, settings, ignore rules and the given branches.
func gitPaths(root string, branches []string) []string {
	own, common := workspace.GitDirs(root)
	paths := []string{root, own, common, filepath.Join(common, "info"), filepath.Join(own, "reftable"), filepath.Join(common, "reftable")}
	for _, branch := range branches {
		for _, prefix := range []string{"refs", "refs/heads", "refs/remotes"} {
			paths = append(paths, filepath.Join(common, prefix, branch))
		}
	}
	return paths
}

// treeDirs collects the directories of a work tree that are not ignored.
type treeDirs struct {
	kernel watch.Kernel
	dirs   map[string]bool
	files  int
}

func (t *treeDirs) fits() bool {
	return len(t.dirs) <= maxWatches && (!t.kernel.OpensEntries || t.files+len(t.dirs) <= maxDescriptors)
}

// addRepo reports whether all of the work tree and its submodules could be listed, and fits.
func (t *treeDirs) addRepo(ctx context.Context, r *Repo) bool {
	if !t.addFiles(r.root, r.tracked) {
		return false
	}
	untracked, err := r.list(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil || !t.addFiles(r.root, untracked) {
		return false
	}
	// Only this listing has the directories that hold no file yet.
	if untracked, err = r.list(ctx, "ls-files", "--others", "--exclude-standard", "--directory", "-z"); err != nil {
		return false
	}
	for _, path := range untracked {
		if strings.HasSuffix(path, "/") {
			t.addEmpty(filepath.Join(r.root, path))
		}
	}
	for _, sub := range r.submodules {
		own, _ := workspace.GitDirs(sub.root)
		t.dirs[own], t.dirs[sub.root] = true, true
		if !t.addRepo(ctx, sub) {
			return false
		}
	}
	return t.fits()
}

func (t *treeDirs) addFiles(root string, files []string) bool {
	t.files += len(files)
	for _, file := range files {
		for dir := filepath.Dir(filepath.Join(root, file)); len(dir) > len(root) && !t.dirs[dir]; dir = filepath.Dir(dir) {
			t.dirs[dir] = true
		}
		if !t.fits() {
			return false
		}
	}
	return true
}

// addEmpty adds dir, and goes on below it as far as there are no files. Any there are listed already, or ignored.
func (t *treeDirs) addEmpty(dir string) {
	t.dirs[dir] = true
	entries, _ := os.ReadDir(dir)
	if !t.fits() || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() }) {
		return
	}
	for _, entry := range entries {
		t.addEmpty(filepath.Join(dir, entry.Name()))
	}
}
