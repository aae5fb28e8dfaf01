package terminal

import (
	"context"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

// plain is what an adapter does where its terminal has no command for the job.
type plain struct{}

func (plain) settle(context.Context, registry.PaneID, Split) error { return nil }

func (plain) waitGone(ctx context.Context, _ registry.PaneID, agent proc.ID) error {
	shell, _ := agent.Leader() // With none there is nothing to wait for.
	return shell.Wait(ctx)
}

// announce goes through the calling pane's own terminal, and rings its bell.
func (plain) announce(_ context.Context, _ registry.PaneID, text string) error {
	_, err := os.Stdout.WriteString(ansi.Notify("agent-hud: "+text) + "\a")
	return err
}

// narrow brings the calling pane down to a width, by steps that may be coarser than was asked.
func narrow(width int, step func(excess int) error) error {
	const glance = 10 * time.Millisecond
	for stride := 0; ; {
		before := columns()
		if before-width <= stride/2 {
			return nil
		}
		if err := step(before - width); err != nil {
			return err
		}
		for began := time.Now(); columns() == before && time.Since(began) < askDeadline; {
			time.Sleep(glance)
		}
		if stride = before - columns(); stride <= 0 {
			return nil
		}
	}
}

func columns() int {
	width, _, _ := term.GetSize(os.Stdout.Fd())
	return width
}
