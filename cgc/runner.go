package cgc

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A killed writer can ruin the database, so cgc is first interrupted and given
// this long to close it.
const (
	readerGrace = 10 * time.Second
	writerGrace = time.Minute
)

// Timeouts bound each kind of run.
type Timeouts struct{ Version, Query, Maintenance time.Duration }

// Runner runs cgc for one workspace. Its caller sees to it that a database has
// one run at a time.
type Runner struct {
	Setup
	Program  string
	Env      Env
	Timeouts Timeouts
}

func (r Runner) run(ctx context.Context, timeout, grace time.Duration, args ...string) (output, error) {
	deadline, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr capture
	cmd := exec.CommandContext(deadline, r.Program, args...)
	// In the workspace cgc would take settings from its mcp.json and, to start
	// FalkorDB Lite, import Python code from it.
	cmd.Dir = r.home
	cmd.Env = r.environment()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		if deadline.Err() != nil {
			return output{}, deadline.Err()
		}
		return output{}, errBroken.with(err.Error())
	}
	_ = cmd.Wait() // ProcessState and the deadline say all that the error does.
	// A cgc that crashed leaves FalkorDB Lite's worker, which saves and stops on this.
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)

	out := output{stdout.text.String(), stderr.text.String(), cmd.ProcessState.ExitCode()}
	switch {
	case ctx.Err() != nil:
		return out, ctx.Err()
	case deadline.Err() != nil && out.exit != 0:
		return out, errTimedOut.with("It was stopped after " + timeout.String() + ".")
	}
	return out, diagnose(out, r.Database)
}

func (r Runner) environment() []string {
	env := slices.Concat(r.Env, Env{
		"CGC_RUNTIME_DB_TYPE=" + r.Database.Backend,
		"CGC_IGNORE_PROJECT_ENV=1",
		"ENABLE_AUTO_WATCH=false", // or a finished index never exits
		"ENABLE_APP_LOGS=WARNING", // or a fallback to another database is silent
		"COLUMNS=10000",           // or long strings are broken across lines
		"TTY_COMPATIBLE=0", "NO_COLOR=1", "TERM=dumb", "PYTHONUTF8=1",
	})
	if r.perRepo && r.Database.Path != "" {
		env = append(env, "CGC_RUNTIME_DB_PATH="+r.Database.Path)
	}
	return env
}

// Version asks cgc for its version, which opens no database.
func (r Runner) Version(ctx context.Context) (string, error) {
	out, err := r.run(ctx, r.Timeouts.Version, readerGrace, "--version")
	if errors.Is(err, errFailed) {
		return "", errBroken.with(out.lastWords())
	} else if err != nil {
		return "", err
	}
	for line := range strings.Lines(out.stderr + out.stdout) {
		if words := strings.Fields(line); len(words) == 2 && words[0] == "CodeGraphContext" {
			return words[1], nil
		}
	}
	return "", errGarbled.with(out.lastWords())
}

// Build changes whenever the program is replaced, and so dates a Version.
func (r Runner) Build() string { return r.Program + ":" + revision(r.Program) }
