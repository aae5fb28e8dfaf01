package cmd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/history/changes"
	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal"
)

// control carries out the keys of the pane and the inbox.
type control struct{ configured config.Layout }

func (control) Index(root string) error   { return client.AsAgent(root, client.Client.Index) }
func (control) Sync(root string) error    { return client.AsAgent(root, client.Client.Sync) }
func (control) Rebuild(root string) error { return client.AsAgent(root, client.Client.Rebuild) }

func (control) Jump(id string) error { return jump(context.Background(), id) }

func (control) Dismiss(id string) error { return registry.MarkSeen(id, time.Now()) }

func (control) Screen(id string) (string, error) {
	rec, err := registry.Load(id)
	if err != nil {
		return "", err
	}
	return terminal.Screen(context.Background(), rec.Terminal)
}

// The bounds of a patch that the pane shows.
const (
	patchTimeout = time.Minute
	patchLimit   = 16 << 20
)

var errLongPatch = errors.New("too large for the pane: open one file of it, or use `agent-hud changes`")

func (control) Patch(ctx context.Context, sum session.Summary, turn int, paths ...string) (hud.Patch, error) {
	ctx, cancel := context.WithTimeout(ctx, patchTimeout)
	defer cancel()
	set, err := changes.Of(ctx, sum, turn)
	if err != nil {
		return hud.Patch{}, err
	}
	var out patchBuffer
	if err = set.Patch(ctx, &out, paths...); out.overflowed {
		err = errLongPatch
	}
	return hud.Patch{Text: out.text, Root: set.Root, Exact: set.Exact}, err
}

// patchBuffer refuses more than patchLimit bytes.
type patchBuffer struct {
	text       []byte
	overflowed bool
}

func (b *patchBuffer) Write(p []byte) (int, error) {
	if b.overflowed = b.overflowed || len(b.text)+len(p) > patchLimit; b.overflowed {
		return 0, errLongPatch
	}
	b.text = append(b.text, p...)
	return len(p), nil
}

// layoutPath is named after the configured layout, so that a change to that wins over older keys.
func (c control) layoutPath() string {
	return store.Path("layouts", store.Key(fmt.Sprint(c.configured))+".json")
}

func (c control) SaveLayout(layout config.Layout) error { return store.Save(c.layoutPath(), layout) }

// display is the settings, with the layout as the keys last left it.
func (c control) display(display config.Display) config.Display {
	if layout, err := store.Load[config.Layout](c.layoutPath()); err == nil {
		display.Layout = layout
	}
	return display
}
