package feed

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"agent-hud/internal/registry"
)

// candidatesNamed is how many of the sessions that a text could mean are named in the error.
const candidatesNamed = 5

// Find returns the session that a person means: by its id, by the start of its id, or by the name of one that is listed.
func Find(text string) (registry.Record, error) {
	if rec, err := registry.Load(text); !errors.Is(err, os.ErrNotExist) {
		return rec, err
	}
	var ids []string
	for _, s := range Sessions() {
		if s.Name != "" && strings.EqualFold(s.Name, text) {
			ids = append(ids, s.ID)
		}
	}
	for _, rec := range registry.All() {
		if rec.ID == text { // Sessions has just found it.
			return rec, nil
		} else if text != "" && strings.HasPrefix(rec.ID, text) && !slices.Contains(ids, rec.ID) {
			ids = append(ids, rec.ID)
		}
	}
	switch count := len(ids); count {
	case 0:
		return registry.Record{}, fmt.Errorf("no session %q is on record", text)
	case 1:
		return registry.Load(ids[0])
	default:
		if count > candidatesNamed {
			ids = append(ids[:candidatesNamed], "…")
		}
		return registry.Record{}, fmt.Errorf("%q could mean %d sessions: %s", text, count, strings.Join(ids, ", "))
	}
}
