package cmd

import (
	"agent-hud/internal/keeper"
)

// control wires the pane's keys.
type control struct{}

func (control) Index(root string) error   { return keeper.OnBehalf(root, keeper.Client.Index) }
func (control) Sync(root string) error    { return keeper.OnBehalf(root, keeper.Client.Sync) }
func (control) Rebuild(root string) error { return keeper.OnBehalf(root, keeper.Client.Rebuild) }
