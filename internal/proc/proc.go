// Package proc identifies processes in a way that survives the reuse of pids, waits for them, and starts detached
// ones.
package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// pollInterval is how often Wait checks where the kernel cannot report an exit.
const pollInterval = time.Second

// ID identifies one process. A later process with the same pid has another ID.
type ID struct {
	PID int `json:"pid"`
	// Start is the start time in the kernel's own units. It is only compared for equality.
	Start uint64 `json:"start"`
}

type info struct {
	parent int
	start  uint64
}

// Of identifies the running process with this pid.
func Of(pid int) (ID, error) {
	in, err := inspect(pid)
	if err != nil {
		return ID{}, fmt.Errorf("process %d: %w", pid, err)
	}
	return ID{pid, in.start}, nil
}

// Self identifies the calling process.
func Self() (ID, error) { return Of(os.Getpid()) }

func (id ID) String() string { return fmt.Sprintf("%d-%d", id.PID, id.Start) }

// Parse is the reverse of String. Other text gives an ID that is not Alive.
func Parse(text string) (id ID) {
	_, _ = fmt.Sscanf(text, "%d-%d", &id.PID, &id.Start)
	return id
}

// Alive reports whether the process still runs. A zombie does not.
func (id ID) Alive() bool {
	if id.PID == 0 {
		return false
	}
	in, err := inspect(id.PID)
	return err == nil && in.start == id.Start
}

// Args is the process's command line, or nothing once it has gone.
func (id ID) Args() []string {
	if !id.Alive() {
		return nil
	}
	return arguments(id.PID)
}

// Signal signals the process, unless it has exited and its pid may have been reused.
func (id ID) Signal(sig syscall.Signal) error {
	if !id.Alive() {
		return os.ErrProcessDone
	}
	return syscall.Kill(id.PID, sig)
}

// DescendsFrom reports whether ancestor started this process, directly or through others.
func (id ID) DescendsFrom(ancestor ID) bool {
	in, err := inspect(id.PID)
	for err == nil && in.parent > 0 {
		if in.parent == ancestor.PID {
			return ancestor.Alive()
		}
		in, err = inspect(in.parent)
	}
	return false
}

// Leader returns the leader of the process's session, which is usually the terminal's shell.
func (id ID) Leader() (ID, error) {
	pid, err := unix.Getsid(id.PID)
	if err != nil {
		return ID{}, err
	}
	return Of(pid)
}

// Wait returns nil once the process is gone, or an error once ctx ends.
func (id ID) Wait(ctx context.Context) error {
	awaitExit(ctx, id)
	for id.Alive() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return nil
}

// Detach starts cmd in a session of its own and does not wait for it. Leave its
// streams nil: a child that holds a hook's stdout stalls the agent.
func Detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cmd.Dir == "" {
		cmd.Dir = "/"
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // Only reaps the child, should we outlive it.
	return nil
}
