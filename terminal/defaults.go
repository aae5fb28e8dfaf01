package terminal

import (
	"context"
	"os"
	"time"

	"github.com/charmbracelet/x/term"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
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

// notify sends a notification (OSC 9) and a bell through the calling pane's own terminal.
func (defaults) notify(_ context.Context, _ registry.PaneID, text string) error {
	_, err := os.Stdout.WriteString("\x1b]9;agent-hud: " + text + "\a\a")
	return err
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
