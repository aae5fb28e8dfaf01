package terminal

import (
	"cmp"
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/version"
)

// defaults is embedded by each adapter, and serves where its terminal has no command for the job.
type defaults struct{}

func (defaults) place(context.Context, registry.PaneID, Split) error { return nil }

func (defaults) waitGone(ctx context.Context, _ registry.PaneID, agent proc.ID) error {
	if agent.Unseen() {
		return agent.Wait(ctx) // Its shell cannot be seen either, so the pane stays.
	}
	shell, _ := agent.Leader() // With no shell there is nothing to wait for.
	return shell.Wait(ctx)
}

// notify sends a notification (OSC 9) and a bell through the agent's terminal.
func (defaults) notify(_ context.Context, _ registry.PaneID, agent proc.ID, text string) error {
	return writeToTerminalOf(agent, "\x1b]9;agent-hud: "+text+"\a\a")
}

// writeToTerminalOf writes nothing if the process has ended, since its terminal may be someone else's by now.
func writeToTerminalOf(process proc.ID, text string) error {
	if tty, _, ok := process.TTY(); ok {
		return writeTo(tty, text)
	}
	return nil
}

// NotifiesOnDesktop reports whether the pane's terminal makes a desktop notification of what Notify gives it.
func NotifiesOnDesktop(pane registry.PaneID) bool {
	return pane.Kind == kitty{}.name() || pane.Kind == wezterm{}.name()
}

// installedVersion asks a terminal's tool. One that does not say is taken to be old, as the old commands work in all.
func installedVersion(ctx context.Context, program string) string {
	out, _ := runCommand(ctx, program, "--version")
	return cmp.Or(version.Find(out), "0")
}

// writeTo writes to a terminal device, and gives up if that takes no more.
func writeTo(tty, text string) error {
	fd, err := syscall.Open(tty, syscall.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return &os.PathError{Op: "open", Path: tty, Err: err}
	}
	_, err = syscall.Write(fd, []byte(text))
	return errors.Join(err, syscall.Close(fd))
}

// shrinkTo calls step until the calling pane is about width columns wide. A terminal may resize by more or less than
// it was asked to, so this stops within half a step of the width.
func shrinkTo(width int, step func(excess int) error) error {
	const pollInterval = 10 * time.Millisecond
	for lastStep := 0; ; {
		before := columns()
		if before-width <= lastStep/2 {
			return nil
		}
		if err := step(before - width); err != nil {
			return err
		}
		for began := time.Now(); columns() == before && time.Since(began) < commandTimeout; {
			time.Sleep(pollInterval)
		}
		if lastStep = before - columns(); lastStep <= 0 {
			return nil
		}
	}
}

func columns() int {
	width, _, _ := term.GetSize(os.Stdout.Fd())
	return width
}
