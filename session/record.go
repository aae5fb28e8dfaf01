package session

import (
	"encoding/json"
	"fmt"

	"agent-hud/internal/sparse"
)

const recordVersion = 1

type record struct {
	Version int `json:"v"`
	Event
	// Edit is how earlier journals store the one file that a call changed.
	Edit *File `json:"edit,omitempty"`
}

// Record is the event as one line of a journal, masked.
func (e Event) Record() ([]byte, error) {
	return sparse.Marshal(&record{Version: recordVersion, Event: e.Masked()})
}

// ParseRecord is the reverse of Event.Record.
func ParseRecord(line []byte) (Event, error) {
	var r record
	if err := json.Unmarshal(line, &r); err != nil {
		return Event{}, fmt.Errorf("journal: %w", err)
	}
	if r.Version != recordVersion {
		return Event{}, fmt.Errorf("journal: record version %d, this agent-hud reads %d", r.Version, recordVersion)
	}
	if r.Edit != nil {
		r.Edits = []File{*r.Edit}
	}
	return r.Event, nil
}
