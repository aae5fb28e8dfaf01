package terminaltest

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal"
)

// The test binary is also the program in each pane, and each stand-in's command-line tool. Its first argument says which.
const (
	asProgram = "terminaltest-program"
	asTool    = "terminaltest-tool"
)

// greeting is wider than the terminal, so that it is wrapped.
var greeting = "the program has started" + strings.Repeat(".", Columns)

func init() { //nolint:gochecknoinits // It must come before the TestMain of whichever package runs the suite.
	if len(os.Args) > 2 && os.Args[1] == asProgram {
		os.Exit(program(os.Args[2]).run(os.Args[3:]))
	} else if len(os.Args) > 2 && os.Args[1] == asTool {
		os.Exit(callModel(os.Args[2], os.Args[3:]))
	}
}

// A program stands for an agent or for our pane. Its value is the directory through which it talks to the test.
type program string

// A job is where a program has to place itself. An agent's is empty.
type job struct {
	Beside registry.PaneID
	Split  terminal.Split
}

// started is what a program reports once it is in place.
type started struct {
	Process   proc.ID
	Pane      registry.PaneID
	Args, Env []string
	Error     string
}

func newProgram(t *testing.T, j job) program {
	p := program(t.TempDir())
	must(t, store.Save(p.path("job"), j))
	return p
}

func (p program) path(name string) string { return filepath.Join(string(p), name+".json") }

func (p program) command() []string { return []string{testBinary(), asProgram, string(p)} }

func (p program) await(t *testing.T) (s started) {
	t.Helper()
	Await(t, "the pane's program", func() bool { s, _ = store.Load[started](p.path("started")); return s.Process.PID != 0 })
	t.Cleanup(func() { _ = s.Process.Signal(syscall.SIGKILL) })
	return s
}

func (p program) run(args []string) (status int) {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	fmt.Println(greeting)
	s := started{Pane: terminal.CurrentPane(os.Getenv), Args: args, Env: os.Environ()}
	s.Process, _ = proc.Self()
	if j, _ := store.Load[job](p.path("job")); j.Beside.Kind != "" {
		if err := terminal.Place(ctx, j.Beside, j.Split); err != nil {
			s.Error = err.Error()
		}
	}
	if store.Save(p.path("started"), s) != nil {
		return 1
	}
	<-ctx.Done()
	return 0
}

func testBinary() string {
	path, _ := os.Executable()
	return path
}

// Locate runs a program as the last arguments of a command, and returns the pane that it finds itself in.
func Locate(t *testing.T, command []string) registry.PaneID {
	agent := newProgram(t, job{})
	_, err := StartTTY(t, Columns, nil, append(command, agent.command()...))
	must(t, err)
	return agent.await(t).Pane
}
