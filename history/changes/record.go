package changes

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/workspace/snapshot"
)

const (
	turnsKept = 1000
	// pathsKept bounds the paths on record for a turn. A checkout can change every file.
	pathsKept = 200
	// beganSlack is how far the hook and the transcript may disagree on when a turn began.
	beganSlack = 5 * time.Second
)

// record is what is stored about a session's turns, beside their snapshots.
type record struct {
	Turns []turn `json:"turns"` // oldest first
	// LastIdle is the latest snapshot from between turns.
	LastIdle timedSnapshot `json:"rest,omitzero"`
	// Counted is what the editing tools had reported by the end of the last turn.
	Counted []session.File `json:"counted,omitempty"`
	// Off is the agent's setting, which cannot be read once it has exited.
	Off bool `json:"off,omitempty"`
}

// timedSnapshot is a snapshot, with the time by which it was complete. It has no ID if none could be taken.
type timedSnapshot struct {
	Root string      `json:"root"`
	ID   snapshot.ID `json:"id,omitempty"`
	At   time.Time   `json:"at"`
}

type turn struct {
	N     int           `json:"n"`
	Began time.Time     `json:"began"`
	Ended time.Time     `json:"ended,omitzero"`
	From  timedSnapshot `json:"from"`
	To    timedSnapshot `json:"to,omitzero"`
	// Earlier takes the place of From, should that turn out to be late.
	Earlier timedSnapshot `json:"earlier,omitzero"`
	// Head is the commit that was checked out at the start.
	Head string `json:"head,omitempty"`
	// Left is set until its end if the turn changed a workspace and then moved to another.
	Left *stay `json:"left,omitempty"`

	Late   bool `json:"late,omitempty"`
	Shared bool `json:"shared,omitempty"` // another agent worked in the tree meanwhile
	// Reworked is set if a file that an earlier turn changed was changed again before this one began.
	Reworked bool `json:"reworked,omitempty"`

	// Files counts the changed files, and Paths names them unless they are too many.
	Files *int     `json:"files,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Edits is what the editing tools reported.
	Edits []session.File `json:"edits,omitempty"`
}

func (t *turn) open() bool { return t.To.At.IsZero() }

func (t *turn) hasSnapshots() bool { return t.From.ID != "" && (t.open() || t.To.ID != "") }

// exact is false if the turn's changes may have another agent's or another turn's in them, or may lack some.
func (t *turn) exact() bool { return t.hasSnapshots() && !t.Late && !t.Shared }

// RecordPath is the file that changes when a session's turn is recorded.
func RecordPath(id string) string { return filepath.Join(dir(id), "turns.json") }

func dir(id string) string { return filepath.Join(registry.Dir(id), "changes") }

// openStore opens a session's snapshots of one workspace. A session may move to another.
func openStore(id, root string) (*snapshot.Store, error) {
	return snapshot.Open(filepath.Join(dir(id), store.Key(root)), root)
}

func load(id string) (record, error) {
	rec, err := store.Load[record](RecordPath(id))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return rec, err
}

// find looks a turn up by its time first, since its number can move while a transcript is read.
func (r *record) find(t session.TurnRecord) *turn {
	i := slices.IndexFunc(r.Turns, func(known turn) bool { return known.Began.Equal(t.Began) })
	if i < 0 {
		i = slices.IndexFunc(r.Turns, func(known turn) bool { return known.N == t.N && known.Began.Sub(t.Began).Abs() < beganSlack })
	}
	if i < 0 {
		return nil
	}
	return &r.Turns[i]
}

// running reports whether one of the session's turns is still under way.
func running(sum session.Summary, t session.TurnRecord) bool {
	return t.N == sum.Turns[len(sum.Turns)-1].N && t.Outcome == "" && (sum.Phase == session.Active || sum.Phase == session.Waiting)
}
