package snapshot

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"agent-hud/workspace"
	"agent-hud/workspace/git"
)

// Take records the work tree as it is now.
func (s *Store) Take(ctx context.Context) (id ID, err error) {
	if !workspace.IsCheckout(s.root) {
		return "", ErrNoRepository
	}
	s.removeLeftovers()
	const attempts = 3
	for range attempts {
		if id, err = s.take(ctx); !errors.Is(err, errStoringFiles) || ctx.Err() != nil {
			break
		}
	}
	return id, err
}

func (s *Store) take(ctx context.Context) (ID, error) {
	repo, err := git.Open(ctx, s.root)
	if err != nil {
		return "", err
	}
	if err := s.create(ctx, repo); err != nil {
		return "", err
	}
	m := &manifest{Heads: map[string]string{}, Files: map[string]entry{}, Ignored: map[string]bool{}}
	rec := s.newRecorder()
	err = eachRepo(repo, "", func(repo *git.Repo, prefix string) error { return m.add(ctx, rec, repo, prefix) })
	if err = cmp.Or(err, ctx.Err()); err != nil {
		rec.keepUnvisited()
	}
	if err := errors.Join(err, rec.close()); err != nil {
		return "", err
	}
	return s.save(m)
}

// eachRepo visits a repository and then its submodules, each with what its paths start with in the workspace.
func eachRepo(repo *git.Repo, prefix string, visit func(repo *git.Repo, prefix string) error) error {
	if err := visit(repo, prefix); err != nil {
		return err
	}
	for path, sub := range repo.Submodules() {
		if err := eachRepo(sub, prefix+path+"/", visit); err != nil {
			return err
		}
	}
	return nil
}

// add puts one repository's files in the manifest.
func (m *manifest) add(ctx context.Context, rec *recorder, repo *git.Repo, prefix string) error {
	tree, err := repo.WorkTree(ctx)
	if err != nil {
		return err
	}
	_, common := workspace.GitDirs(repo.Root())
	m.Heads[prefix], m.ObjectDirs = tree.Head, append(m.ObjectDirs, filepath.Join(common, "objects"))
	for _, name := range tree.Ignored {
		m.Ignored[prefix+name] = true
	}

	var files []file
	seen := map[string]bool{}
	consider := func(name string, f file) {
		if !seen[name] {
			known := tree.Changed[name]
			f.name, f.path, f.mode, f.deleted = name, prefix+name, known.Mode, known.Deleted
			if f.mode == "" && !repo.TrustsModes() {
				f.mode = plainMode
			}
			files, seen[name] = append(files, f), true
		}
	}
	// The repository has only what the filter made of these, so they are compared among snapshots, changed or not.
	for _, name := range tree.Filtered {
		consider(name, file{filtered: true})
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(tree.Changed)), tree.Unwatched) {
		consider(name, file{})
	}
	// A file that was only named keeps its fingerprint when it is committed, or the commit would look like an edit.
	for _, path := range rec.stillUnstored(repo, prefix) {
		if !within(m.Ignored, path) {
			consider(path[len(prefix):], file{})
		}
	}

	entries, err := rec.record(ctx, repo, files)
	for path, e := range entries {
		if e.exists() || !within(m.Ignored, path) { // A file that git stopped tracking is still there.
			m.Files[path] = e
		}
	}
	return err
}

// Uncommitted returns those of the paths that differ between the work tree and HEAD, in the order given.
func (s *Store) Uncommitted(ctx context.Context, paths ...string) ([]string, error) {
	repo, err := git.Open(ctx, s.root)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	err = eachRepo(repo, "", func(repo *git.Repo, prefix string) error {
		tree, err := repo.WorkTree(ctx)
		for name := range tree.Changed {
			changed[prefix+name] = true
		}
		return err
	})
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !changed[path] }), err
}
