package snapshot

import (
	"context"
	"maps"
	"os"
	"slices"

	"agent-hud/workspace/git"
)

// comparison holds the files that differ between two snapshots.
type comparison struct {
	reader
	before, after map[string]entry
	manifests     [2]*manifest
}

// compare looks at the given files and directories, or with none, at all.
func (s *Store) compare(ctx context.Context, from, to ID, only []string) (*comparison, error) {
	a, err := s.load(from)
	if err != nil {
		return nil, err
	}
	b, err := s.load(to)
	if err != nil {
		return nil, err
	}
	c := &comparison{reader: s.reader(a, b), manifests: [2]*manifest{a, b}}
	paths, err := c.candidates(ctx, a, b)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, path := range only {
		wanted[path] = true
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		old, inA := a.Files[path]
		now, inB := b.Files[path]
		// A file that came to be ignored was not deleted, and one that ceased to be was not added.
		return inA && inB && old.same(now) || a.ignores(path) || b.ignores(path) || len(only) > 0 && !within(wanted, path)
	})
	if c.before, err = c.lookup(ctx, a, paths); err != nil {
		return nil, err
	}
	if c.after, err = c.lookup(ctx, b, paths); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if c.before[path].same(c.after[path]) {
			c.drop(path)
		}
	}
	return c, nil
}

func (c *comparison) drop(path string) {
	delete(c.before, path)
	delete(c.after, path)
}

func (c *comparison) empty() bool { return len(c.before)+len(c.after) == 0 }

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// candidates lists the paths that may differ, some of them twice.
func (r reader) candidates(ctx context.Context, a, b *manifest) ([]string, error) {
	paths := keysOfBoth(a.Files, b.Files)
	for _, prefix := range keysOfBoth(a.Heads, b.Heads) {
		names, err := r.changedBetween(ctx, a.Heads[prefix], b.Heads[prefix])
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			paths = append(paths, prefix+name)
		}
	}
	return paths, nil
}

// changedBetween names the files that differ between two commits, either of which may be none.
func (r reader) changedBetween(ctx context.Context, from, to string) ([]string, error) {
	switch {
	case from == to:
		return nil, nil
	case from == "" || to == "":
		files, err := r.listCommit(ctx, from+to, nil)
		return slices.Collect(maps.Keys(files)), err
	}
	out, err := r.git(ctx, []string{from, to}, "diff-tree", "-r", "-z", "--name-only", from, to)
	return git.Entries(out), err
}

// diffTree runs git diff-tree on two trees that hold just the files that differ, and last only for the call.
func (c *comparison) diffTree(ctx context.Context, options ...string) (string, error) {
	dir, err := os.MkdirTemp(c.dir, "tmp")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	o := c.objects(dir)
	from, to := o.putTree(c.before), o.putTree(c.after)
	if o.err != nil {
		return "", o.err
	}
	var needs []string
	for _, side := range []map[string]entry{c.before, c.after} {
		for _, e := range side {
			if e.Object != "" {
				needs = append(needs, e.Object)
			}
		}
	}
	r := c.Store.reader(c.manifests[0], c.manifests[1], &manifest{ObjectDirs: []string{dir}})
	return r.git(ctx, needs, slices.Concat([]string{"diff-tree", "-r", "-M"}, options, []string{from, to})...)
}
