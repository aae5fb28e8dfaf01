package snapshot

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"agent-hud/session"
	"agent-hud/workspace/git"
)

// Diff lists the files that differ between two snapshots, by path.
func (s *Store) Diff(ctx context.Context, from, to ID) ([]session.ChangedFile, error) {
	c, err := s.compare(ctx, from, to, nil)
	if err != nil {
		return nil, err
	}
	files := c.takeUnstored()
	if c.empty() {
		return files, nil
	}
	out, err := c.diffTree(ctx, "--numstat", "-z")
	if err != nil {
		return nil, err
	}
	for entries := git.Entries(out); len(entries) > 0; entries = entries[1:] {
		fields := strings.SplitN(entries[0], "\t", 3)
		f := session.ChangedFile{Path: fields[2], Change: c.change(fields[2]), Added: count(fields[0]), Removed: count(fields[1])}
		if f.Path == "" { // The two paths of a rename follow.
			f.Change, f.From, f.Path = session.FileRenamed, &entries[1], entries[2]
			entries = entries[2:]
		}
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b session.ChangedFile) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

// takeUnstored drops and lists, by path, the files that were only named. Git could count no lines in them, and would
// need a stand-in on disk for each. Those that may have been renamed are left for it to pair.
func (c *comparison) takeUnstored() []session.ChangedFile {
	fingerprints := func(side map[string]entry) map[string]bool {
		found := map[string]bool{}
		for _, e := range side {
			found[e.Fingerprint] = e.Fingerprint != ""
		}
		return found
	}
	files, before, after := []session.ChangedFile{}, fingerprints(c.before), fingerprints(c.after)
	for _, path := range keysOfBoth(c.before, c.after) {
		old, now := c.before[path].Fingerprint, c.after[path].Fingerprint
		if (old != "" || now != "") && !after[old] && !before[now] {
			files = append(files, session.ChangedFile{Path: path, Change: c.change(path)})
			c.drop(path)
		}
	}
	return files
}

func (c *comparison) change(path string) session.Change {
	switch {
	case !c.before[path].exists():
		return session.FileAdded
	case !c.after[path].exists():
		return session.FileDeleted
	}
	return session.FileModified
}

func count(field string) *int {
	if n, err := strconv.Atoi(field); err == nil {
		return &n
	}
	return nil
}

// NotStoredPrefix starts a line of a patch that names a changed file and gives no content. The quoted path follows.
const NotStoredPrefix = "# Not stored, so not in this patch: "

// Patch writes the difference of two snapshots in the form that git apply takes, forwards or with -R. Paths narrow
// it to some files or directories; name both sides of a rename. A file that was not stored gets only a line at the
// top, which starts with NotStoredPrefix.
func (s *Store) Patch(ctx context.Context, w io.Writer, from, to ID, paths ...string) error {
	c, err := s.compare(ctx, from, to, paths)
	if err != nil {
		return err
	}
	for _, path := range keysOfBoth(c.before, c.after) {
		if c.before[path].Fingerprint != "" || c.after[path].Fingerprint != "" {
			c.drop(path)
			if _, err := fmt.Fprintf(w, "%s%q\n", NotStoredPrefix, path); err != nil {
				return err
			}
		}
	}
	if c.empty() {
		return nil
	}
	// Through a file, a patch takes no memory, and a slow reader does not run git into its deadline.
	patch, err := os.CreateTemp(s.dir, "tmp")
	if err != nil {
		return err
	}
	defer patch.Close()
	_, err = c.diffTree(ctx, "--patch", "--binary", "--output="+patch.Name())
	if _ = os.Remove(patch.Name()); err != nil {
		return err
	}
	_, err = io.Copy(w, patch)
	return err
}

// Read returns a file's content in a snapshot, or a symlink's target. It may fail with fs.ErrNotExist or ErrNotStored.
func (s *Store) Read(ctx context.Context, id ID, path string) ([]byte, error) {
	m, err := s.load(id)
	if err != nil {
		return nil, err
	}
	r := s.reader(m)
	found, err := r.lookup(ctx, m, []string{path})
	e := found[path]
	switch {
	case err != nil:
		return nil, err
	case !e.exists():
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	case e.Fingerprint != "":
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotStored}
	}
	if content, err := s.getOwn(e.Object); err == nil {
		return content, nil
	}
	size, err := r.git(ctx, []string{e.Object}, "cat-file", "-s", e.Object)
	if err != nil {
		return nil, err
	} else if n, _ := strconv.Atoi(strings.TrimSpace(size)); n > MaxFileSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotStored}
	}
	content, err := r.git(ctx, []string{e.Object}, "cat-file", "blob", e.Object)
	return []byte(content), err
}

// Overlay returns a snapshot like base, but with each path of from as it is, or is not, in a snapshot of its own.
func (s *Store) Overlay(ctx context.Context, base ID, from map[string]ID) (ID, error) {
	m, err := s.load(base)
	if err != nil {
		return "", err
	}
	pathsOf := map[ID][]string{}
	for path, id := range from {
		pathsOf[id] = append(pathsOf[id], path)
	}
	delete(pathsOf, base)
	for id, paths := range pathsOf {
		source, err := s.load(id)
		if err != nil {
			return "", err
		}
		found, err := s.reader(source).lookup(ctx, source, paths)
		if err != nil {
			return "", err
		}
		for _, path := range paths {
			if m.Files[path] = found[path]; source.ignores(path) {
				delete(m.Files, path)
				m.Ignored[path] = true
			}
		}
		m.ObjectDirs = append(m.ObjectDirs, source.ObjectDirs...)
	}
	return s.save(m)
}
