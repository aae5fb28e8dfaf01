//go:build e2e

package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	pollInterval   = 100 * time.Millisecond
	defaultTimeout = 45 * time.Second
	commandTimeout = 4 * time.Minute
)

// Rig is an isolated user's machine: a home, a workspace, a PATH and a model server.
type Rig struct {
	Home      string
	Temp      string // TMPDIR
	State     string // agent-hud's state directory
	Workspace string // a git repository with one commit; every program starts here
	Model     *Model
	Timeout   time.Duration // how long a wait may take before the test fails

	t       testing.TB
	dir     string
	env     []string
	hasTmux bool
}

// New sets up a rig with agent-hud and Claude Code on its PATH, and removes it when the test ends.
func New(t testing.TB) *Rig {
	t.Helper()
	// Not t.TempDir: sockets live below this, and their paths must be short.
	dir, err := os.MkdirTemp("/tmp", "hud-") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	r := &Rig{
		Home:      filepath.Join(dir, "home"),
		Temp:      filepath.Join(dir, "tmp"),
		State:     filepath.Join(dir, "home/.local/state/agent-hud"),
		Workspace: filepath.Join(dir, "shop"),
		Model:     newModel(t),
		Timeout:   defaultTimeout,
		t:         t,
		dir:       dir,
	}
	t.Cleanup(r.cleanUp)
	for _, sub := range []string{"home", "shop", "bin", "tmp"} {
		r.must(os.Mkdir(filepath.Join(dir, sub), 0o700))
	}
	r.env = []string{
		"HOME=" + r.Home,
		"PATH=" + filepath.Join(dir, "bin") + ":/usr/bin:/bin",
		"TMPDIR=" + r.Temp,
		"TMUX_TMPDIR=" + r.Temp,
		"SHELL=/bin/bash",
		"LANG=C.UTF-8",
		"TERM=xterm-256color",
		"NODE_COMPILE_CACHE=" + Source(".tools/node-cache"), // spares each start of an agent a third of its time
	}
	r.Link("agent-hud", Binary())
	r.Link("agent-hud-hook", HookBinary())
	for _, name := range []string{"git", "tmux"} {
		path, err := exec.LookPath(name)
		r.must(err)
		r.Link(name, path)
	}
	r.setUpClaude()

	r.Write(filepath.Join(r.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	r.Write("README.md", "# Shop\n")
	r.Run("git", "init", "-q", "-b", "main")
	r.Commit()
	return r
}

// Setenv sets a variable for programs started later. Terminals see only what was set before the first one opened.
func (r *Rig) Setenv(name, value string) { r.env = append(r.env, name+"="+value) }

// Link puts a program on the PATH. A missing program fails the test.
func (r *Rig) Link(name, target string) {
	r.t.Helper()
	if _, err := os.Stat(target); err != nil {
		r.t.Fatalf("%s is not installed; `make e2e` installs it: %v", name, err)
	}
	link := filepath.Join(r.dir, "bin", name)
	if linked, _ := os.Readlink(link); linked != target { // Several agents need node.
		r.must(os.Symlink(target, link))
	}
}

// Script puts a shell script on the PATH.
func (r *Rig) Script(name, body string) {
	r.t.Helper()
	r.must(os.WriteFile(filepath.Join(r.dir, "bin", name), []byte("#!/bin/sh\n"+body+"\n"), 0o700))
}

// Unlink takes a program off the PATH.
func (r *Rig) Unlink(name string) {
	r.t.Helper()
	r.must(os.Remove(filepath.Join(r.dir, "bin", name)))
}

// Path resolves a path against the workspace.
func (r *Rig) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Workspace, path)
}

// Write creates or replaces a file, and its directories.
func (r *Rig) Write(path, content string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.Path(path)), 0o700))
	r.must(os.WriteFile(r.Path(path), []byte(content), 0o600))
}

// Read returns a file's content.
func (r *Rig) Read(path string) string {
	r.t.Helper()
	content, err := os.ReadFile(r.Path(path))
	r.must(err)
	return string(content)
}

// Commit commits everything in the workspace.
func (r *Rig) Commit() {
	r.t.Helper()
	r.Run("git", "add", "-A")
	r.Run("git", "commit", "-q", "-m", "Work")
}

// Command prepares a program to run in the rig, outside any terminal.
func (r *Rig) Command(name string, args ...string) *exec.Cmd {
	// Not t.Context, which ends before the clean-up that dumps the screens.
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	r.t.Cleanup(cancel)
	if linked, err := exec.LookPath(filepath.Join(r.dir, "bin", name)); err == nil {
		name = linked
	}
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Workspace, r.env, time.Second
	if _, gone := os.Stat(cmd.Dir); gone != nil {
		cmd.Dir = r.Home
	}
	return cmd
}

// Try runs a program and returns its standard output. The error quotes both streams.
func (r *Rig) Try(name string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.Command(name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s%s", name, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// Run is Try for a program that has to succeed.
func (r *Rig) Run(name string, args ...string) string {
	r.t.Helper()
	out, err := r.Try(name, args...)
	r.must(err)
	return out
}

// Eventually waits until cond holds.
func (r *Rig) Eventually(what string, cond func() bool) {
	r.t.Helper()
	if !poll(r.Timeout, cond) {
		r.t.Fatalf("waited %v for %s", r.Timeout, what)
	}
}

func capTimeout(limit time.Duration) time.Duration {
	if most, err := time.ParseDuration(os.Getenv(maxWaitEnv)); err == nil {
		return min(limit, most)
	}
	return limit
}

func poll(limit time.Duration, cond func() bool) bool {
	for deadline := time.Now().Add(capTimeout(limit)); !cond(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func (r *Rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *Rig) cleanUp() {
	if r.t.Failed() {
		r.t.Log(r.failureReport())
	}
	// A child that had yet to exec escapes the first round, and may write meanwhile.
	var err error
	poll(r.Timeout, func() bool {
		err = errors.Join(r.killProcesses(), os.RemoveAll(r.dir))
		return err == nil
	})
	r.must(err)
}

// failureReport collects the screens, processes, status, logs, recorded turns and model requests.
func (r *Rig) failureReport() string {
	var b strings.Builder
	for _, pane := range r.Panes() {
		fmt.Fprintf(&b, "\n── pane %s ──\n%s\n", pane.ID, pane.Screen())
	}
	b.WriteString("\n── processes ──\n")
	for _, p := range r.Processes() {
		fmt.Fprintf(&b, "%d %.200s\n", p.PID, strings.Join(p.Args, " "))
	}
	status, _ := r.Try("agent-hud", "status", "--json")
	fmt.Fprintf(&b, "\n── status ──\n%s\n", strings.Join(strings.Fields(status), " "))
	for _, path := range r.StateFiles() {
		if log, err := os.ReadFile(path); err == nil && (filepath.Ext(path) == ".log" || filepath.Base(path) == "turns.json") {
			fmt.Fprintf(&b, "\n── %s ──\n%s", path, log)
		}
	}
	b.WriteString("\n── model requests ──\n")
	for _, req := range r.Model.Requests() {
		fmt.Fprintln(&b, req)
	}
	return b.String()
}
