package cmd

import (
	"context"
	"fmt"

	"agent-hud/cgc/client"

	"agent-hud/internal/config"
	"agent-hud/internal/store"
)

// control wires the pane's keys.
type control struct{ configured config.Layout }

func (control) Index(root string) error   { return client.OnBehalf(root, client.Client.Index) }
func (control) Sync(root string) error    { return client.OnBehalf(root, client.Client.Sync) }
func (control) Rebuild(root string) error { return client.OnBehalf(root, client.Client.Rebuild) }

func (control) Jump(id string) error { return jump(context.Background(), id) }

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
