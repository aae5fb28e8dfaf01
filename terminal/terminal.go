// Package terminal speaks to the multiplexer that an agent runs in. It may
// import proc and store.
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
	"agent-hud/internal/store"
)

// Spot is one pane of one multiplexer. The zero Spot is nowhere.
type Spot struct {
	Kind string `json:"kind"`
	// Server is how to reach the multiplexer, and Instance tells it from a later one there.
	Server   string `json:"server"`
	Instance string `json:"instance"`
	Pane     string `json:"pane"`
}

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
	locate(getenv func(string) string) (Spot, bool)
	open(context.Context, Spot, Split) error
	// settle runs in the new pane, and does what open could not.
	settle(context.Context, Spot, Split) error
	waitGone(ctx context.Context, spot Spot, agent proc.ID) error
	// focus brings the pane before the person, who is at from.
	focus(ctx context.Context, spot, from Spot) error
	// inSight fails if the multiplexer cannot be reached.
	inSight(context.Context, Spot) (bool, error)
	announce(ctx context.Context, spot Spot, text string) error
}

// multiplexers has first those that run inside the others.
var multiplexers = []multiplexer{tmux{}, zellij{}, kitty{}, wezterm{}, iterm{}}

var (
	// ErrNotNow means that a pane can be opened only once the person is at the agent.
	ErrNotNow    = errors.New("the agent's pane does not have the focus")
	errElsewhere = errors.New("that agent is in another terminal window")
)

const askDeadline = 5 * time.Second

// Here finds the pane of the process with this environment.
func Here(getenv func(string) string) Spot {
	for _, m := range multiplexers {
		if spot, ok := m.locate(getenv); ok {
			spot.Kind = m.name()
			return spot
		}
	}
	return Spot{}
}

// Key names the spot in a path.
func (s Spot) Key() string {
	return store.Key(s.Kind + "\n" + s.Server + "\n" + s.Instance + "\n" + s.Pane)
}

// Open opens a pane beside the spot. The focus stays, or returns with Settle.
func (s Spot) Open(ctx context.Context, split Split) error {
	m, err := s.multiplexer()
	if err != nil {
		return err
	}
	return m.open(ctx, s, split)
}

// Settle is called by the pane that was opened beside the spot, to take its side and width.
func (s Spot) Settle(ctx context.Context, split Split) error {
	m, err := s.multiplexer()
	if err != nil {
		return err
	}
	return m.settle(ctx, s, split)
}

// WaitGone returns nil once the spot's pane, in which the agent runs now, has closed.
func (s Spot) WaitGone(ctx context.Context, agent proc.ID) error {
	m, err := s.multiplexer()
	if err != nil {
		return err
	}
	// A multiplexer that is too busy to answer has not closed anything.
	for m.waitGone(ctx, s, agent) != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(askDeadline):
		}
	}
	return nil
}

// Focus takes the person to the spot.
func (s Spot) Focus(ctx context.Context) error {
	m, err := s.multiplexer()
	if err != nil {
		return errors.New("that agent is in no terminal that agent-hud can reach")
	}
	return m.focus(ctx, s, Here(os.Getenv))
}

// InSight reports that someone may be looking at the spot. It fails if the multiplexer does not answer.
func (s Spot) InSight(ctx context.Context) (bool, error) {
	m, err := s.multiplexer()
	if err != nil {
		return false, err
	}
	return m.inSight(ctx, s)
}

// Announce draws the attention of whoever is at the spot's multiplexer.
func (s Spot) Announce(ctx context.Context, text string) error {
	m, err := s.multiplexer()
	if err != nil {
		return err
	}
	return m.announce(ctx, s, text)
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

func (s Spot) multiplexer() (multiplexer, error) {
	for _, m := range multiplexers {
		if m.name() == s.Kind {
			return m, nil
		}
	}
	return nil, errors.New("not in a terminal that agent-hud can split")
}
