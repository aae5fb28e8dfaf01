// Package workspace finds the project that a directory belongs to.
package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// Root returns the top of the git work tree that holds dir, or else dir, with symlinks resolved. It does not run
// git, because the hook calls it.
func Root(dir string) string {
	dir = resolve(dir)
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

// IsCheckout reports whether dir is the top of a git work tree.
func IsCheckout(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// TooBroad reports whether root is the home directory or "/", which are never scanned, watched or indexed
// automatically.
func TooBroad(root string) bool {
	return root == "/" || root == resolve(filepath.Join("/", os.Getenv("HOME")))
}

// Relative makes path relative to root if it lies inside, and otherwise returns it unchanged.
func Relative(root, path string) string {
	if rest, ok := strings.CutPrefix(path, root+"/"); ok && root != "" {
		return rest
	}
	return path
}

func resolve(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// MainCheckout returns the main checkout if root is a linked worktree, and otherwise "". A submodule also has a .git
// file, but its git directory has no commondir.
func MainCheckout(root string) string {
	gitDir, linked := strings.CutPrefix(firstLine(filepath.Join(root, ".git")), "gitdir: ")
	if !linked {
		return ""
	}
	gitDir = Abs(root, gitDir)
	common := firstLine(filepath.Join(gitDir, "commondir"))
	if common == "" {
		return ""
	}
	return strings.TrimSuffix(resolve(Abs(gitDir, common)), "/.git")
}

func firstLine(path string) string {
	const limit = 8 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimRight(string(text), "\r\n")
}

// Abs resolves a relative path against dir.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
