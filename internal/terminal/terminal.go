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
	Command []string
	Env     []string // NAME=value; other users can see these, so no secrets
	Left    bool
	Width   int
}

// A multiplexer is one kind of terminal that can split.
type multiplexer interface {
	name() string
	locate(getenv func(string) string) (Spot, bool)
	open(Spot, Split) error
	waitGone(context.Context, Spot) error
	// focus brings the pane before the person, who is at from.
	focus(ctx context.Context, spot, from Spot) error
	// hidden is false where the multiplexer cannot tell.
	hidden(context.Context, Spot) bool
	announce(ctx context.Context, spot Spot, text string) error
}

var multiplexers = []multiplexer{tmux{}}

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

// Open starts to open a pane beside the spot, and does not wait. The focus stays.
func (s Spot) Open(split Split) error {
	m, err := s.multiplexer()
	if err != nil {
		return err
	}
	return m.open(s, split)
}

// WaitGone returns nil once the spot's pane has closed.
func (s Spot) WaitGone(ctx context.Context) error {
	m, err := s.multiplexer()
	if err != nil {
		return err
	}
	// A multiplexer that is too busy to answer has not closed anything.
	for m.waitGone(ctx, s) != nil {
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

// Hidden reports that no one is looking at the spot.
func (s Spot) Hidden(ctx context.Context) bool {
	m, err := s.multiplexer()
	return err == nil && m.hidden(ctx, s)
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
