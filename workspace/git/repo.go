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

const (
	timeout       = 10 * time.Second
	submoduleMode = "160000"
)

// Repo runs git in one work tree. It knows the settings as they were at Open, so open one for each piece of work.
type Repo struct {
	root         string
	gitDir       string // relative to root; empty if git is to find it
	ignoresModes bool
	// driverKeys are the settings that name a program, here and in every submodule.
	driverKeys []string
	// filters holds the names of the filters that would have run on a file on its way into git.
	filters    map[string]bool
	tracked    []string
	unwatched  []string         // tracked files that git was told not to look at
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

// OpenOwn returns a Repo for a bare repository that this program made, and whose settings name no program.
func OpenOwn(dir string) *Repo { return &Repo{root: dir, gitDir: "."} }

// Root is the top of the work tree.
func (r *Repo) Root() string { return r.root }

// TrustsModes reports whether git records a new file as executable if it is so on disk.
func (r *Repo) TrustsModes() bool { return !r.ignoresModes }

// Submodules returns the submodules that are checked out, by path.
func (r *Repo) Submodules() map[string]*Repo { return r.submodules }

func (r *Repo) load(ctx context.Context) error {
	settings, err := r.list(ctx, "config", "--list", "-z")
	if err != nil {
		return err
	}
	var keys []string
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		if keys = append(keys, key); key == "core.filemode" {
			r.ignoresModes = slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
		}
	}
	r.driverKeys, r.filters = findDrivers(keys)

	entries, err := r.list(ctx, "ls-files", "--stage", "-v", "-z")
	if err != nil {
		return err
	}
	r.submodules = map[string]*Repo{}
	r.tracked = make([]string, 0, len(entries))
	for _, entry := range entries {
		_, path, _ := strings.Cut(entry, "\t")
		r.tracked = append(r.tracked, path)
		if tag, rest, _ := strings.Cut(entry, " "); !strings.HasPrefix(rest, submoduleMode) {
			if tag == "h" || tag == "s" || tag == "S" { // assume-unchanged, skip-worktree
				r.unwatched = append(r.unwatched, path)
			}
			continue
		}
		// Naming the directory skips the check of its owner. git also trusts the submodules of a trusted repository.
		sub := &Repo{root: filepath.Join(r.root, path), gitDir: ".git"}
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
	Args     []string
	Settings []string // key=value, as for -c
	Env      []string // added to the environment, such as GIT_INDEX_FILE
	Stdin    io.Reader
}

// Run returns the output of a git command that needs no network. Files are read as they are on disk, unfiltered.
// A diff needs --no-textconv and --no-ext-diff, or it fails where the settings name such a program.
// No process outlives the call, the deadline or this program.
func (r *Repo) Run(ctx context.Context, c Command) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	place := []string{"-C", r.root}
	if r.gitDir != "" {
		place = append(place, "--git-dir="+r.gitDir)
	}
	for _, setting := range c.Settings {
		place = append(place, "-c", setting)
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
	return Entries(out), err
}

// Entries splits the output of a command that was given -z.
func Entries(out string) []string {
	entries := strings.Split(out, "\x00")
	return entries[:len(entries)-1]
}

func isSymlink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == os.ModeSymlink
}
