// Package git asks git about a workspace without taking a lock or writing to it.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"agent-hud/session"
	"agent-hud/workspace"
)

const (
	timeout = 10 * time.Second
	// maxWatchedFiles is the size of the largest tree that is watched whole: macOS uses a descriptor for each file.
	maxWatchedFiles = 4000
)

// Status is the state of a work tree.
type Status struct {
	// Branch is the short commit id when HEAD is detached.
	Branch  string `json:"branch"`
	Changed int    `json:"changed"`
	Ahead   int    `json:"ahead"`
	Behind  int    `json:"behind"`
}

// Read returns the status of the workspace at root, and nil if it is not a
// checkout that may be scanned.
func Read(ctx context.Context, root string) (*Status, error) {
	if !scannable(root) {
		return nil, nil
	}
	out, err := run(ctx, root, "status", "--porcelain=v2", "--branch", "--no-renames", "-z")
	if err != nil {
		return nil, err
	}
	var status Status
	var commit string
	for entry := range strings.SplitSeq(out, "\x00") {
		if id, ok := strings.CutPrefix(entry, "# branch.oid "); ok {
			commit = id[:min(7, len(id))]
		} else if head, ok := strings.CutPrefix(entry, "# branch.head "); ok {
			status.Branch = session.Label(head)
		} else if counts, ok := strings.CutPrefix(entry, "# branch.ab "); ok {
			_, err = fmt.Sscanf(counts, "+%d -%d", &status.Ahead, &status.Behind)
		} else if entry != "" && entry[0] != '#' {
			status.Changed++
		}
	}
	if status.Branch == "(detached)" {
		status.Branch = commit
	}
	return &status, err
}

// Dirs lists the directories whose changes can change the status: git's own,
// and in a tree of moderate size those that hold its files.
func Dirs(ctx context.Context, root string) []string {
	if !scannable(root) {
		return nil
	}
	gitDir, err := run(ctx, root, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil
	}
	dirs := []string{strings.TrimSuffix(gitDir, "\n"), root}
	files, err := run(ctx, root, "ls-files", "--cached", "--others", "--exclude-standard", "-z")
	if err != nil || strings.Count(files, "\x00") > maxWatchedFiles {
		return dirs
	}
	seen := map[string]bool{".": true}
	for file := range strings.SplitSeq(files, "\x00") {
		for dir := filepath.Dir(file); !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			dirs = append(dirs, filepath.Join(root, dir))
		}
	}
	return dirs
}

func scannable(root string) bool {
	return root != "" && workspace.IsCheckout(root) && !workspace.TooBroad(root)
}

func run(ctx context.Context, root string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// core.fsmonitor could run a program that the repository names, or leave a daemon behind.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", root, "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	cmd.WaitDelay = time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, session.Preview(stderr.String()))
	}
	return string(out), nil
}
