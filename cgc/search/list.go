package search

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agent-hud/workspace"
	"agent-hud/workspace/git"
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

// listFiles lists the files of a workspace, by relative path.
func listFiles(ctx context.Context, root string) ([]string, error) {
	if repo, err := git.Open(ctx, root); err == nil {
		if all, err := listTracked(ctx, repo); err == nil {
			return all, nil
		}
	}
	return listOnDisk(ctx, root)
}

// listTracked lists the files that git tracks or would track, in a repository and its submodules.
func listTracked(ctx context.Context, repo *git.Repo) ([]string, error) {
	out, err := repo.Run(ctx, git.Command{Args: []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}})
	if err != nil {
		return nil, err
	}
	all := git.Entries(out)
	for dir, submodule := range repo.Submodules() {
		names, err := listTracked(ctx, submodule)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			all = append(all, dir+"/"+name)
		}
	}
	return all, nil
}

// listOnDisk serves where git does not. It passes over hidden directories, which hold tools' files.
func listOnDisk(ctx context.Context, root string) ([]string, error) {
	var all []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case !entry.IsDir():
			all = append(all, name)
		case installDirs[entry.Name()] || entry.Name()[0] == '.' || workspace.IsCheckout(filepath.Join(root, name)):
			return fs.SkipDir
		}
		return ctx.Err()
	})
	return all, err
}
