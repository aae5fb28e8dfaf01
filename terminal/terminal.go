// Package terminal opens, focuses and watches panes in the multiplexer that an agent runs in.
package terminal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

// Split describes a pane to open.
type Split struct {
	// Command is visible to other users, so it must hold no secret.
	Command []string
	Left    bool
	Width   int
	// Rows, if set, asks for a strip below instead. Only a terminal that HasLayout makes one.
	Rows int
}

func (s Split) side() string {
	if s.Left {
		return "left"
	}
	return "right"
}

// A multiplexer is one kind of terminal that can split.
type multiplexer interface {
	name() string
	locate(getenv func(string) string) (registry.PaneID, bool)
	open(context.Context, registry.PaneID, Split) error
	// place runs in the new pane, and sets the side, width and focus if open could not.
	place(context.Context, registry.PaneID, Split) error
	waitGone(ctx context.Context, pane registry.PaneID, agent proc.ID) error
	// focus moves the user's focus to pane. They are now in from.
	focus(ctx context.Context, pane, from registry.PaneID) error
	// visible fails if the multiplexer cannot be reached.
	visible(context.Context, registry.PaneID) (bool, error)
	notify(ctx context.Context, pane registry.PaneID, agent proc.ID, text string) error
}

// If several terminals claim a process and its ancestors do not settle it, the first of multiplexers wins. So those that
// run inside others come first, and cmux comes before Ghostty, whose variables it sets too.
var multiplexers = []multiplexer{
	tmux{}, zellij{}, herdr{}, cmuxTUI{}, cmux{}, kitty{}, wezterm{}, iterm{}, ghostty{platform: runtime.GOOS}, windowsTerminal{},
}

var (
	// ErrNotFocused means that the terminal can split only the focused pane, and the agent's is not.
	ErrNotFocused  = errors.New("the agent's pane does not have the focus")
	errOtherWindow = errors.New("that agent is in another terminal window")
)

const commandTimeout = 5 * time.Second

// Open opens a new pane beside the given one. If the terminal moves the focus there, Place moves it back.
func Open(ctx context.Context, pane registry.PaneID, split Split) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	return m.open(ctx, pane, split)
}

// Place sets the side and width of the calling pane, which was opened beside the given one.
func Place(ctx context.Context, pane registry.PaneID, split Split) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	return m.place(ctx, pane, split)
}

// WaitGone returns nil once the agent's pane has closed.
func WaitGone(ctx context.Context, pane registry.PaneID, agent proc.ID) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	// An error may only mean that the multiplexer is busy, so try again.
	for m.waitGone(ctx, pane, agent) != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(commandTimeout):
		}
	}
	return nil
}

// Focus moves the user's focus to the pane.
func Focus(ctx context.Context, pane registry.PaneID) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return errors.New("that agent is in no terminal that agent-hud can reach")
	}
	return m.focus(ctx, pane, Here())
}

// Visible reports whether someone may be looking at the pane. It fails if the multiplexer does not answer.
func Visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	m, err := multiplexerOf(pane)
	if err != nil {
		return false, err
	}
	return m.visible(ctx, pane)
}

// Notify shows a message to whoever is using the pane's multiplexer.
func Notify(ctx context.Context, pane registry.PaneID, agent proc.ID, text string) error {
	m, err := multiplexerOf(pane)
	if err != nil {
		return err
	}
	return m.notify(ctx, pane, agent, text)
}

// runCommand runs a terminal's command-line tool and returns its output.
func runCommand(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	// A tmux client passes its output to the server. A frozen server would keep that open after the client was killed.
	command.WaitDelay = time.Second
	out, err := command.Output()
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
