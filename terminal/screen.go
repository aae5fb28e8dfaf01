package terminal

import (
	"context"
	"errors"
	"regexp"

	"agent-hud/internal/registry"
)

// A screenReader is a multiplexer that can give the text that a pane shows, with wrapped lines joined. cmux and
// WezTerm give only rows, and a secret that spans two rows would not be masked.
type screenReader interface {
	screen(context.Context, registry.PaneID) (string, error)
}

// Screen returns the text that the pane shows, with its secrets. It fails with errors.ErrUnsupported in a terminal
// that cannot give it.
func Screen(ctx context.Context, pane registry.PaneID) (string, error) {
	m, _ := multiplexerOf(pane)
	if reader, ok := m.(screenReader); ok {
		return reader.screen(ctx, pane)
	}
	return "", errors.ErrUnsupported
}

func (t tmux) screen(ctx context.Context, pane registry.PaneID) (string, error) {
	text, err := t.run(ctx, pane, "capture-pane", "-p", "-J", "-t", pane.Pane)
	return regexp.MustCompile(` +\n`).ReplaceAllString(text, "\n"), err // tmux 3.2a pads the lines.
}

func (k kitty) screen(ctx context.Context, pane registry.PaneID) (string, error) {
	return k.run(ctx, pane, "get-text", "--match", "id:"+pane.Pane)
}
