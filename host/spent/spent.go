// Package spent is how the monitor publishes what all agents have used. Its readers need neither the index nor the time zone.
package spent

import (
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// Record is the figures, and the process that keeps them true.
type Record struct {
	session.Spent
	Monitor proc.ID `json:"monitor"`
}

// Path has a directory of its own, so that writing it wakes only its readers.
func Path() string { return store.Path("spent", "spent.json") }

// Load returns the zero record unless a monitor is keeping it true.
func Load() Record {
	if rec, err := store.Load[Record](Path()); err == nil && rec.Monitor.Alive() {
		return rec
	}
	return Record{}
}
