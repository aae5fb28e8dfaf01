package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// WorkTree is how the files on disk differ from HEAD. It leaves out what is inside submodules.
type WorkTree struct {
	Head string // empty before the first commit
	// Changed holds the files that differ, untracked ones included.
	Changed map[string]File
	// Ignored lists ignored files and directories, and other repositories that are not submodules.
	Ignored []string
	// Unwatched lists files on disk that git does not compare: those marked assume-unchanged or skip-worktree.
	Unwatched []string
	// Filtered lists the files, changed or not, that a filter rewrites on their way into git.
	Filtered []string
}

// File is what git knows of a changed file.
type File struct {
	Deleted bool
	Mode    string // as git would record it; empty if the file is untracked
}

// WorkTree compares the work tree with HEAD.
func (r *Repo) WorkTree(ctx context.Context) (tree WorkTree, _ error) {
	var group errgroup.Group
	var tracked, untracked []string
	group.Go(func() (err error) {
		tracked, err = r.withFilter(ctx, r.tracked)
		return err
	})
	group.Go(func() (err error) {
		if tree, err = r.compareWithHead(ctx); err != nil {
			return err
		}
		for path, file := range tree.Changed {
			if file.Mode == "" {
				untracked = append(untracked, path)
			}
		}
		untracked, err = r.withFilter(ctx, untracked)
		return err
	})
	err := group.Wait()
	tree.Filtered = slices.Sorted(slices.Values(append(tracked, untracked...)))
	return tree, err
}

func (r *Repo) compareWithHead(ctx context.Context) (WorkTree, error) {
	entries, err := r.list(ctx, "status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-z",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty")
	tree := WorkTree{Changed: map[string]File{}}
	tracked := func(entry string, modeField, pathField int) {
		fields := strings.SplitN(entry, " ", pathField+1)
		mode := fields[modeField]
		tree.Changed[fields[pathField]] = File{Mode: mode, Deleted: mode == "000000" || mode == submoduleMode}
	}
	for _, entry := range entries {
		kind, rest, _ := strings.Cut(entry, " ")
		switch {
		case kind == "1":
			tracked(entry, 5, 8)
		case kind == "u":
			tracked(entry, 6, 10)
		case kind == "!", kind == "?" && strings.HasSuffix(rest, "/"):
			tree.Ignored = append(tree.Ignored, strings.TrimSuffix(rest, "/"))
		case kind == "?":
			tree.Changed[rest] = File{}
		case strings.HasPrefix(rest, "branch.oid ") && rest != "branch.oid (initial)":
			tree.Head = strings.TrimPrefix(rest, "branch.oid ")
		}
	}
	for _, path := range r.unwatched {
		if _, err := os.Lstat(filepath.Join(r.root, path)); err == nil {
			tree.Unwatched = append(tree.Unwatched, path)
		}
	}
	return tree, err
}

// withFilter picks the files that a filter rewrites on their way into git.
func (r *Repo) withFilter(ctx context.Context, paths []string) (filtered []string, _ error) {
	if len(r.filters) == 0 || len(paths) == 0 {
		return nil, nil
	}
	input := strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	out, err := r.Run(ctx, Command{Args: []string{"check-attr", "--stdin", "-z", "filter"}, Env: []string{"GIT_FLUSH=0"}, Stdin: input})
	for fields := range slices.Chunk(Entries(out), 3) { // path, attribute, value
		if r.filters[fields[2]] {
			filtered = append(filtered, fields[0])
		}
	}
	return filtered, err
}

// Quote writes a path as git reads it in a list that has no -z.
func Quote(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(path) + `"`
}
