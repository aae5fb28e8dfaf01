package feed

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"agent-hud/history/index"
	"agent-hud/host/all"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session/price"
	"agent-hud/workspace"
)

// candidatesNamed is how many of the sessions that a text could mean are named in the error.
const candidatesNamed = 5

// Find picks the session that a person means: by its id, by the start of its id, or by its name. A listed session
// comes before any other, so past, which may be slow, is called only if none fits.
func Find(text string, past func() ([]*index.Session, error)) (Picker, error) {
	if rec, err := registry.Load(text); !errors.Is(err, os.ErrNotExist) {
		return Session(rec), err
	}
	found := candidates{text: text}
	for _, s := range Sessions() {
		found.consider(s.ID, s.Name)
	}
	var indexed []*index.Session
	if len(found.ids) == 0 {
		var err error
		indexed, err = past()
		for _, s := range indexed {
			found.consider(s.ID, s.Name)
		}
		for _, rec := range registry.All() {
			found.consider(rec.ID, "")
		}
		if err != nil && len(found.ids) == 0 {
			return Picker{}, fmt.Errorf("no session %q is on record, and past ones cannot be read: %w", text, err)
		}
	}
	id, err := found.only()
	if err != nil {
		return Picker{}, err
	}
	rec, err := registry.Load(id)
	i := slices.IndexFunc(indexed, func(s *index.Session) bool { return s.ID == id })
	if err == nil || i < 0 {
		return Session(rec), err
	}
	picker := Picker{past: indexed[i], agents: listOnce()}
	if indexed[i].Dir != "" {
		picker.Root = workspace.Root(indexed[i].Dir)
	}
	return picker, nil
}

// candidates collects the sessions that a text could mean.
type candidates struct {
	text string
	ids  []string
}

func (c *candidates) consider(id, name string) {
	fits := strings.HasPrefix(strings.ToLower(id), strings.ToLower(c.text)) || strings.EqualFold(name, c.text)
	if fits && c.text != "" && !slices.Contains(c.ids, id) {
		c.ids = append(c.ids, id)
	}
}

func (c *candidates) only() (id string, err error) {
	switch count := len(c.ids); {
	case slices.Contains(c.ids, c.text):
		return c.text, nil
	case count == 0:
		return "", fmt.Errorf("no session %q is on record; `agent-hud history` lists them", c.text)
	case count == 1:
		return c.ids[0], nil
	default:
		named := c.ids
		if count > candidatesNamed {
			named = append(named[:candidatesNamed:candidatesNamed], "…")
		}
		return "", fmt.Errorf("%q could mean %d sessions: %s", c.text, count, strings.Join(named, ", "))
	}
}

// IsPast reports that the session is not on record. It can be read by Once and Summary, but not followed.
func (p Picker) IsPast() bool { return p.past != nil }

// DeletedError says that nothing is left of a session but what the index kept.
type DeletedError struct{ Session *index.Session }

func (e DeletedError) Error() string {
	return fmt.Sprintf("the transcript of session %s has been deleted; `agent-hud report` still has its cost", e.Session.ID)
}

// pastReader reads a session from its host's records alone, and stores nothing.
func pastReader(picker Picker, prices *price.Table) (*reader, error) {
	past := picker.past
	if past.Deleted {
		return nil, DeletedError{past}
	}
	h, err := all.Named(past.Host)
	if err != nil {
		return nil, err
	}
	r := newReader(past.ID, prices)
	r.rec, r.host, r.unrecorded = past.Record, h, true
	r.rec.Root, r.rec.Since = picker.Root, past.Ended
	r.loadWindow()
	r.restart()
	return r, nil
}

// Kept returns what the index has of a session on record that has ended and lost its transcript, and otherwise nil.
func Kept(id string) *index.Session {
	rec, err := registry.Load(id)
	if err != nil || rec.Running() || !isMissing(rec.Transcript) {
		return nil
	}
	sessions, err := index.Sessions()
	store.Log("index", err)
	for _, s := range sessions {
		if s.ID == id && s.Host == rec.Host && s.Deleted {
			return s
		}
	}
	return nil
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, os.ErrNotExist)
}
