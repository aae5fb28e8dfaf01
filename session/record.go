package session

import (
	"encoding/json"
	"fmt"
)

const recordVersion = 1

type record struct {
	Version int `json:"v"`
	Event
}

// Record is the event as one line of a journal.
func (e Event) Record() ([]byte, error) { return json.Marshal(record{recordVersion, e}) }

// ParseRecord is the reverse of Event.Record.
func ParseRecord(line []byte) (Event, error) {
	var r record
	if err := json.Unmarshal(line, &r); err != nil {
		return Event{}, fmt.Errorf("journal: %w", err)
	}
	if r.Version != recordVersion {
		return Event{}, fmt.Errorf("journal: record version %d, this agent-hud reads %d", r.Version, recordVersion)
	}
	return r.Event, nil
}
