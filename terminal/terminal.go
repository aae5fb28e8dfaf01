// Package terminal speaks to the multiplexer that an agent runs in.
package terminal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

// Split describes a pane to open.
type Split struct {
	// Command can be seen by other users, so it holds no secret.
	Command []string
	Left    bool
	Width   int
}

// A multiplexer is one kind of terminal that can split.
type multiplexer interface {
	name() string
	locate(getenv func(string) string) (registry.PaneID, bool)
	open(context.Context, registry.PaneID, Split) error
	// settle runs in the new pane, and does what open could not.
	settle(context.Context, registry.PaneID, Split) error
	waitGone(ctx context.Context, spot registry.PaneID, agent proc.ID) error
	// focus brings the pane before the person, who is at from.
	focus(ctx context.Context, spot, from registry.PaneID) error
	// inSight fails if the multiplexer cannot be reached.
	inSight(context.Context, registry.PaneID) (bool, error)
	announce(ctx context.Context, spot registry.PaneID, text string) error
}

// multiplexers has first those that run inside the others.
var multiplexers = []multiplexer{tmux{}, zellij{}, kitty{}, wezterm{}, iterm{}}

var (
	// ErrNotFocused means that a pane can be opened only once the person is at the agent.
	ErrNotFocused = errors.New("the agent's pane does not have the focus")
	errElsewhere  = errors.New("that agent is in another terminal window")
)

const askDeadline = 5 * time.Second

// CurrentPane finds the pane of the process with this environment.
func CurrentPane(getenv func(string) string) registry.PaneID {
	for _, m := range multiplexers {
		if spot, ok := m.locate(getenv); ok {
			spot.Kind = m.name()
			return spot
		}
	}
	return registry.PaneID{}
}

// Open opens a pane beside the spot. The focus stays, or returns with Settle.
func Open(ctx context.Context, pane registry.PaneID, split Split) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	return m.open(ctx, pane, split)
}

// Place is called by the pane that was opened beside the spot, to take its side and width.
func Place(ctx context.Context, pane registry.PaneID, split Split) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	return m.settle(ctx, pane, split)
}

// WaitGone returns nil once the spot's pane, in which the agent runs now, has closed.
func WaitGone(ctx context.Context, pane registry.PaneID, agent proc.ID) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	// A multiplexer that is too busy to answer has not closed anything.
	for m.waitGone(ctx, pane, agent) != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(askDeadline):
		}
	}
	return nil
}

// Focus takes the person to the spot.
func Focus(ctx context.Context, pane registry.PaneID) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return errors.New("that agent is in no terminal that agent-hud can reach")
	}
	return m.focus(ctx, pane, CurrentPane(os.Getenv))
}

// Visible reports that someone may be looking at the spot. It fails if the multiplexer does not answer.
func Visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	m, err := multiplexerOf(pane)
	if err != nil {
		return false, err
	}
	return m.inSight(ctx, pane)
}

// Notify draws the attention of whoever is at the spot's multiplexer.
func Notify(ctx context.Context, pane registry.PaneID, text string) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	return m.announce(ctx, pane, text)
}

// ask runs a terminal's own command, and returns what it prints.
func ask(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, askDeadline)
	defer cancel()
	out, err := exec.CommandContext(ctx, program, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(failure.Stderr))
	}
	return string(out), err
}

func multiplexerOf(pane registry.PaneID) (multiplexer, error) {
	for _, m := range multiplexers {
		if m.name() == pane.Kind {
			return m, nil
		}
	}
	return nil, errors.New("not in a terminal that agent-hud can split")
}
