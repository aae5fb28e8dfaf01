// Package git asks git about a workspace. It takes no lock, writes nothing there, and runs no program that the
// repository or git's settings name.
package git

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-hud/session"
	"agent-hud/workspace"
)

const timeout = 10 * time.Second

// Repo runs git in one work tree. It knows the settings as they were at Open, so open one for each piece of work.
type Repo struct {
	root        string
	isSubmodule bool
	// driverKeys are the settings that name a program, here and in every submodule.
	driverKeys []string
	// filters holds the names of the filters that would have run on a file on its way into git.
	filters    map[string]bool
	tracked    []string
	submodules map[string]*Repo // those that are checked out, by path
}

// Open reads the settings of the work tree at root and of its submodules, to learn which programs to turn off.
func Open(ctx context.Context, root string) (*Repo, error) {
	r := &Repo{root: root}
	if err := r.load(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Repo) load(ctx context.Context) error {
	keys, err := r.list(ctx, "config", "--list", "--name-only", "-z")
	if err != nil {
		return err
	}
	r.driverKeys, r.filters = findDrivers(keys)

	entries, err := r.list(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	r.submodules = map[string]*Repo{}
	for _, entry := range entries {
		_, path, _ := strings.Cut(entry, "\t")
		r.tracked = append(r.tracked, path)
		if !strings.HasPrefix(entry, "160000 ") {
			continue
		}
		sub := &Repo{root: filepath.Join(r.root, path), isSubmodule: true}
		if !workspace.IsCheckout(sub.root) || isSymlink(sub.root) {
			continue
		}
		if err := sub.load(ctx); err != nil {
			return err
		}
		// git passes its options on to the git that it starts in a submodule.
		r.submodules[path], r.driverKeys = sub, append(r.driverKeys, sub.driverKeys...)
	}
	slices.Sort(r.driverKeys)
	r.driverKeys = slices.Compact(r.driverKeys)
	return nil
}

// Command is one run of git.
type Command struct {
	Args  []string
	Env   []string // added to the environment, such as GIT_INDEX_FILE
	Stdin io.Reader
}

// Run returns the output of a git command that needs no network. Files are read as they are on disk, unfiltered.
// A diff needs --no-textconv and --no-ext-diff, or it fails where the settings name such a program.
// No process outlives the call, the deadline or this program.
func (r *Repo) Run(ctx context.Context, c Command) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	place := []string{"-C", r.root}
	if r.isSubmodule {
		place = append(place, "--git-dir=.git") // as git does, which trusts the submodules of a trusted repository
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", slices.Concat(place, emptyingOptions(r.driverKeys), c.Args)...)
	cmd.Env = append(environment(r.root), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, &stdout, &stderr
	if err := runInGroup(ctx, cmd); err != nil {
		return "", fmt.Errorf("git %s: %w: %s", c.Args[0], err, session.Preview(stderr.String()))
	}
	return stdout.String(), nil
}

// list runs a command whose output is entries that end in NUL.
func (r *Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, Command{Args: args})
	return splitEntries(out), err
}

func splitEntries(out string) []string {
	entries := strings.Split(out, "\x00")
	return entries[:len(entries)-1]
}

func isSymlink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == os.ModeSymlink
}
