package session

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

const recordVersion = 1

type record struct {
	Version int `json:"v"`
	Event
	// Edit is how earlier journals store the one file that a call changed.
	Edit *File `json:"edit,omitempty"`
}

// Record is the event as one line of a journal, masked. It encodes the fields that are set one by one: given
// the whole struct, json.Marshal first analyses every type in it, which each hook would pay for.
func (e Event) Record() ([]byte, error) {
	e = e.Masked()
	line := strconv.AppendInt(append(make([]byte, 0, 512), `{"v":`...), recordVersion, 10)
	event := reflect.ValueOf(&e).Elem()
	for i := range event.NumField() {
		value := event.Field(i)
		if value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
			continue
		}
		name, _, _ := strings.Cut(event.Type().Field(i).Tag.Get("json"), ",")
		if name == "-" {
			continue
		}
		encoded, err := json.Marshal(value.Interface())
		if err != nil {
			return nil, err
		}
		line = append(append(line, `,"`+name+`":`...), encoded...)
	}
	return append(line, '}'), nil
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
