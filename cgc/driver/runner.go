package driver

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/project"
	"agent-hud/internal/store"
	"agent-hud/workspace/git"
)

const (
	// A killed writer can ruin the database, so cgc is first interrupted and
	// given this long to close it.
	readerGrace = 10 * time.Second
	writerGrace = time.Minute
	// orphanGrace is the same for what a crashed cgc leaves behind.
	orphanGrace = 5 * time.Second
	orphanPoll  = 20 * time.Millisecond
)

// Timeouts bound each kind of run.
type Timeouts struct{ Version, Query, Maintenance time.Duration }

// Runner runs cgc for one workspace. Its caller sees to it that a database has
// one cgc at a time.
type Runner struct {
	project.Setup
	Program  string
	Env      cgc.Env
	Timeouts Timeouts
}

// command prepares a process that is interrupted when ctx ends.
func (r Runner) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	// In the workspace cgc would take settings from its mcp.json and, to start
	// FalkorDB Lite, import Python code from it.
	cmd.Dir = r.Home
	// Some of its tools run git log in the workspace.
	cmd.Env = slices.Concat(git.Guard(r.Env), cgc.Env{
		"CGC_RUNTIME_DB_TYPE=" + r.Database.Backend,
		"AGENT_HUD_GRAPH_CACHE=" + store.Path("graph", "cache"), // for the driver
		"CGC_IGNORE_PROJECT_ENV=1",
		"CGC_ALLOWED_ROOTS=/", // each client's paths are checked against its own roots
		"CGC_OUTPUT_FORMAT=json",
		"ENABLE_AUTO_WATCH=false", // or a finished index never exits
		"ENABLE_APP_LOGS=WARNING", // or a fallback to another database is silent
		"COLUMNS=10000",           // or messages are broken across lines
		"TTY_COMPATIBLE=0", "NO_COLOR=1", "TERM=dumb", "PYTHONUTF8=1",
	})
	if r.Database.Backend == project.FalkorLite && !r.HasLitePort {
		cmd.Env = append(cmd.Env, "FALKORDB_PORT=0") // or its Redis would let in every user of the machine
	}
	if r.OwnDir != "" && r.Database.Path != "" {
		cmd.Env = append(cmd.Env, "CGC_RUNTIME_DB_PATH="+r.Database.Path)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	return cmd
}

// stopGroup ends what is left of a process's group. A cgc that crashed leaves
// FalkorDB Lite's worker, which saves and stops on SIGTERM.
func stopGroup(leader int) {
	err := syscall.Kill(-leader, syscall.SIGTERM)
	for giveUp := time.Now().Add(orphanGrace); err == nil; err = syscall.Kill(-leader, 0) {
		if time.Now().After(giveUp) {
			_ = syscall.Kill(-leader, syscall.SIGKILL)
			return
		}
		time.Sleep(orphanPoll)
	}
}

// invocation is one use of cgc's command line.
type invocation struct {
	args           []string
	input          string
	timeout, grace time.Duration
}

func (r Runner) run(ctx context.Context, in invocation) (output, error) {
	deadline, cancel := context.WithTimeout(ctx, in.timeout)
	defer cancel()
	var stdout, stderr capture
	cmd := r.command(deadline, r.Program, in.args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(in.input), &stdout, &stderr
	cmd.WaitDelay = in.grace
	if err := cmd.Start(); err != nil {
		if deadline.Err() != nil {
			return output{}, deadline.Err()
		}
		return output{}, cgc.ErrBroken.WithDetail(err.Error())
	}
	_ = cmd.Wait() // ProcessState and the deadline say all that the error does.
	stopGroup(cmd.Process.Pid)

	out := output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	switch {
	case ctx.Err() != nil:
		return out, ctx.Err()
	case deadline.Err() != nil && out.exit != 0:
		return out, cgc.TimedOut(in.timeout)
	}
	return out, diagnose(out, r.Database)
}

// Version asks cgc for its version, which opens no database.
func (r Runner) Version(ctx context.Context) (string, error) {
	out, err := r.run(ctx, invocation{args: []string{"--version"}, timeout: r.Timeouts.Version, grace: readerGrace})
	if errors.Is(err, cgc.ErrFailed) {
		return "", cgc.ErrBroken.WithDetail(out.excerpt())
	} else if err != nil {
		return "", err
	}
	for line := range strings.Lines(out.stderr + out.stdout) {
		if words := strings.Fields(line); len(words) == 2 && words[0] == "CodeGraphContext" {
			return words[1], nil
		}
	}
	return "", cgc.ErrGarbled.WithDetail(out.excerpt())
}
