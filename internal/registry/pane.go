package registry

import "agent-hud/internal/store"

// PaneID names one pane of one terminal multiplexer. The zero PaneID is no pane.
type PaneID struct {
	Kind string `json:"kind"`
	// Server is how to reach the multiplexer, and Instance tells it from a later one there.
	Server   string `json:"server"`
	Instance string `json:"instance"`
	Pane     string `json:"pane"`
}

// Key names the pane in a path.
func (p PaneID) Key() string {
	return store.Key(p.Kind + "\n" + p.Server + "\n" + p.Instance + "\n" + p.Pane)
}
