package search

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"agent-hud/workspace"
	"agent-hud/workspace/git"
)

// No further clone inside a workspace is listed once there are this many clones, or this many files.
const (
	maxClones      = 64
	maxListedFiles = 500_000
)

var installDirs = words("node_modules site-packages .git")

func isInstalled(name string) bool {
	for dir := range strings.SplitSeq(name, "/") {
		if installDirs[dir] {
			return true
		}
	}
	return false
}

// A listing is the files of a workspace and of the clones inside it, by relative path.
type listing struct {
	root     string
	files    []string
	unlisted []string // the clones that are past the limits, or unreadable

	repos             set      // the common git directory of each checkout that was listed
	clones, worktrees []string // found, and not listed yet
}

// listFiles takes one checkout of each repository, since a second would double every answer.
func listFiles(ctx context.Context, root string) (*listing, error) {
	l := &listing{root: root, repos: set{}}
	if err := l.add(ctx, "."); err != nil {
		return nil, err
	}
	for listed := 0; len(l.clones)+len(l.worktrees) > 0; {
		switch dir := l.next(); {
		case l.repos[l.repoOf(dir)]:
		case listed == maxClones || len(l.files) >= maxListedFiles:
			l.unlisted = append(l.unlisted, dir)
		default:
			if listed++; l.add(ctx, dir) != nil {
				l.unlisted = append(l.unlisted, dir)
			}
		}
	}
	return l, ctx.Err()
}

// next takes the clones first, so that a linked worktree gives way to its main checkout.
func (l *listing) next() (dir string) {
	if len(l.clones) > 0 {
		dir, l.clones = l.clones[0], l.clones[1:]
	} else {
		dir, l.worktrees = l.worktrees[0], l.worktrees[1:]
	}
	return dir
}

func (l *listing) repoOf(dir string) string {
	_, common := workspace.GitDirs(filepath.Join(l.root, dir))
	return workspace.RealDir(common)
}

func isWorktree(dir string) bool {
	own, common := workspace.GitDirs(dir)
	return own != common
}

// inWorktree reports whether a file lies in a linked worktree below the root.
func inWorktree(root, name string) bool {
	dir := path.Dir(name)
	return dir != "." && (isWorktree(filepath.Join(root, dir)) || inWorktree(root, dir))
}

// add lists one directory, and queues the checkouts inside it.
func (l *listing) add(ctx context.Context, dir string) error {
	l.repos[l.repoOf(dir)] = true
	names, err := l.listCheckout(ctx, dir)
	if err != nil {
		if names, err = listOnDisk(ctx, filepath.Join(l.root, dir)); err != nil {
			return err
		}
	}
	for _, name := range names {
		switch inRoot := path.Join(dir, name); {
		case isInstalled(name):
		case !strings.HasSuffix(name, "/"):
			l.files = append(l.files, inRoot)
		case isWorktree(filepath.Join(l.root, inRoot)):
			l.worktrees = append(l.worktrees, inRoot)
		default:
			l.clones = append(l.clones, inRoot)
		}
	}
	return nil
}

func (l *listing) listCheckout(ctx context.Context, dir string) ([]string, error) {
	repo, err := git.Open(ctx, filepath.Join(l.root, dir))
	if err != nil {
		return nil, err
	}
	return l.listTracked(ctx, repo, dir)
}

// listTracked lists the files that git tracks or would track, in a repository and its submodules.
// git lists any other checkout as a directory, with a final slash.
func (l *listing) listTracked(ctx context.Context, repo *git.Repo, dir string) ([]string, error) {
	out, err := repo.Run(ctx, git.Command{Args: []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}})
	if err != nil {
		return nil, err
	}
	all := git.Entries(out)
	for inner, submodule := range repo.Submodules() {
		l.repos[l.repoOf(path.Join(dir, inner))] = true
		names, err := l.listTracked(ctx, submodule, path.Join(dir, inner))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			all = append(all, inner+"/"+name)
		}
	}
	return all, nil
}

// listOnDisk serves where git does not, and lists a checkout as git would. It passes over hidden directories, which hold tools' files.
func listOnDisk(ctx context.Context, root string) ([]string, error) {
	var all []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case !entry.IsDir():
			all = append(all, name)
		case installDirs[entry.Name()] || entry.Name()[0] == '.':
			return fs.SkipDir
		case workspace.IsCheckout(filepath.Join(root, name)):
			all = append(all, name+"/")
			return fs.SkipDir
		}
		return ctx.Err()
	})
	return all, err
}
