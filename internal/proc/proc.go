// Package proc identifies processes in a way that survives the reuse of pids, waits for them, and starts detached
// ones.
package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"agent-hud/internal/sparse"
)

const (
	// pollInterval is how often Wait checks where the kernel cannot report an exit.
	pollInterval = time.Second
	// Lapse is how long a process that cannot be seen is taken to run after it was last heard from.
	Lapse = 24 * time.Hour
)

// ErrUnseen means that a process is in another PID namespace. Here its pid is a stranger's, or nobody's.
var ErrUnseen = errors.New("the process is in another PID namespace")

// ID identifies one process. A later process with the same pid has another ID.
type ID struct {
	PID int `json:"pid"`
	// Start is the start time in the kernel's own units. It is only compared for equality.
	Start uint64 `json:"start"`
	// Namespace is the PID namespace in which PID has its meaning.
	Namespace uint64 `json:"ns"`
	// Part tells apart the agents that one server runs. Each lives as long as the process.
	Part uint64 `json:"part,omitempty"`
}

type info struct {
	parent int
	start  uint64
	// tty is the device number of the controlling terminal, or 0.
	tty uint64
}

// Of identifies the running process with this pid.
func Of(pid int) (ID, error) {
	in, err := inspect(pid)
	if err != nil {
		return ID{}, fmt.Errorf("process %d: %w", pid, err)
	}
	return ID{PID: pid, Start: in.start, Namespace: ownNamespace()}, nil
}

// Self identifies the calling process.
func Self() (ID, error) { return Of(os.Getpid()) }

func (id ID) String() string {
	if id.Part != 0 {
		return fmt.Sprintf("%d-%d-%d-%d", id.PID, id.Start, id.Namespace, id.Part)
	}
	return fmt.Sprintf("%d-%d-%d", id.PID, id.Start, id.Namespace)
}

// Parse is the reverse of String. Other text gives an ID that is Gone.
func Parse(text string) ID {
	id := ID{Namespace: ownNamespace()} // The first release wrote none.
	_, _ = fmt.Sscanf(text, "%d-%d-%d-%d", &id.PID, &id.Start, &id.Namespace, &id.Part)
	return id
}

// UnmarshalJSON puts an ID without a namespace, as the first release wrote them, into ours.
func (id *ID) UnmarshalJSON(raw []byte) error {
	type fields ID
	stored := fields{Namespace: ownNamespace()}
	err := sparse.Unmarshal(raw, &stored)
	if *id = ID(stored); id.PID == 0 {
		*id = ID{}
	}
	return err
}

// Unseen reports that the process is in another PID namespace, so that it is neither Alive nor Gone.
func (id ID) Unseen() bool { return id.PID != 0 && id.Namespace != ownNamespace() }

// Alive reports that the process is seen to run. A zombie does not.
func (id ID) Alive() bool {
	if id.PID == 0 || id.Unseen() {
		return false
	}
	in, err := inspect(id.PID)
	return err == nil && in.start == id.Start
}

// Gone reports that the process is known to have ended.
func (id ID) Gone() bool { return !id.Unseen() && !id.Alive() }

// Active reports that the process is Alive, or is Unseen and changed the file at path within Lapse.
func (id ID) Active(path string) bool {
	if !id.Unseen() {
		return id.Alive()
	}
	file, err := os.Stat(path)
	return err == nil && time.Since(file.ModTime()) < Lapse
}

// Args is the process's command line, or nothing once it has gone.
func (id ID) Args() []string {
	if !id.Alive() {
		return nil
	}
	return arguments(id.PID)
}

// Getenv returns a lookup in the environment that the process started with. It finds nothing once the process has gone.
func (id ID) Getenv() func(name string) string {
	var env []string
	if id.Alive() {
		env = environment(id.PID)
	}
	return func(name string) string {
		for _, entry := range env {
			if key, value, _ := strings.Cut(entry, "="); key == name {
				return value
			}
		}
		return ""
	}
}

// Signal signals the process, unless it has exited and its pid may have been reused.
func (id ID) Signal(sig syscall.Signal) error {
	if id.Unseen() {
		return ErrUnseen
	} else if !id.Alive() {
		return os.ErrProcessDone
	}
	return syscall.Kill(id.PID, sig)
}

// Leader returns the leader of the process's session, which is usually the terminal's shell.
func (id ID) Leader() (ID, error) {
	if id.Unseen() {
		return ID{}, ErrUnseen
	}
	pid, err := unix.Getsid(id.PID)
	if err != nil {
		return ID{}, err
	}
	return Of(pid)
}

// Wait returns nil once the process is Gone, or an error once ctx ends. For an Unseen one, only ctx ends the wait.
func (id ID) Wait(ctx context.Context) error {
	if id.Unseen() {
		<-ctx.Done()
		return ctx.Err()
	}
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

// WaitInactive returns nil once the process is no longer Active by the file at path, or an error once ctx ends.
func (id ID) WaitInactive(ctx context.Context, path string) error {
	if !id.Unseen() {
		return id.Wait(ctx)
	}
	for id.Active(path) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Minute):
		}
	}
	return nil
}
