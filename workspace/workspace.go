// Package workspace finds the project that a directory belongs to.
package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"agent-hud/internal/regular"
)

// Root returns the top of the git work tree that holds dir, or else dir, as RealDir names it. It does not run
// git, because the hook calls it.
func Root(dir string) string {
	dir = RealDir(dir)
	for top := dir; ; top = filepath.Dir(top) {
		if IsCheckout(top) {
			return top
		}
		if top == filepath.Dir(top) {
			return dir
		}
	}
}

// Current is the Root of the working directory.
func Current() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return Root(dir), nil
}

// IsCheckout reports whether dir is the top of a git work tree. Like git, it passes over a .git directory that
// lacks the parts of a repository, and stops at any .git file.
func IsCheckout(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err != nil || !info.IsDir() {
		return err == nil
	}
	for _, part := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Lstat(filepath.Join(dir, ".git", part)); err != nil {
			return false
		}
	}
	return true
}

// TooBroad reports whether root is the home directory or "/", which are never scanned, watched or indexed
// automatically.
func TooBroad(root string) bool {
	return root == "/" || root == RealDir(filepath.Join("/", os.Getenv("HOME")))
}

// Relative makes path relative to root if it lies inside, and otherwise returns it unchanged.
func Relative(root, path string) string {
	if rest, ok := strings.CutPrefix(path, root+"/"); ok && root != "" {
		return rest
	}
	return path
}

// GitDirs returns the git directory of the work tree at root, and the one that holds its refs and objects. They
// differ only in a linked worktree: a submodule also has a .git file, but its git directory has no commondir.
func GitDirs(root string) (own, common string) {
	own = filepath.Join(root, ".git")
	if target, linked := strings.CutPrefix(readLine(own), "gitdir: "); linked {
		own = RealDir(Abs(root, target))
	}
	if target := readLine(filepath.Join(own, "commondir")); target != "" {
		return own, RealDir(Abs(own, target))
	}
	return own, own
}

// MainCheckout returns the main checkout if root is a linked worktree, and otherwise "".
func MainCheckout(root string) string {
	own, common := GitDirs(root)
	if own == common {
		return ""
	}
	return strings.TrimSuffix(common, "/.git")
}

// readLine reads a file that holds one line, and is empty if there is no such file.
func readLine(path string) string {
	text, _ := regular.Read(path, 8<<10)
	return strings.TrimRight(string(text), "\r\n")
}

// Abs resolves a relative path against dir.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
