package registry

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"math/rand/v2"
	"strconv"

	"agent-hud/internal/store"
)

// These are for writers other than the agent's hooks, which may be writing at the same time and must not wait.

// Adopt is Register for an agent that was found. Unless told to replace, it leaves a record that a hook wrote first.
func Adopt(rec Record, replace bool) error {
	if replace {
		return Register(rec)
	}
	return errors.Join(create(Path(rec.ID), rec), create(livePath(rec.Process), rec))
}

func create(path string, rec Record) error {
	draft := filepath.Join(filepath.Dir(path), ".found-"+strconv.FormatUint(rand.Uint64(), 36))
	if err := store.Save(draft, rec); err != nil {
		return err
	}
	defer os.Remove(draft)
	if err := os.Link(draft, path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(draft, path) // The file system has no links.
}

// Amend changes a session's record, wherever that is still of the same session and process.
func Amend(rec Record, change func(*Record)) error {
	var errs []error
	for _, path := range []string{Path(rec.ID), livePath(rec.Process), releasedLivePath(rec.Process)} {
		if stored, err := store.Load[Record](path); err == nil && stored.ID == rec.ID && stored.Process == rec.Process {
			change(&stored)
			errs = append(errs, store.Save(path, stored))
		}
	}
	return errors.Join(errs...)
}

// ViewFrom puts a session that runs in the background into the terminal of another agent. The zero Record takes it out again.
func (rec *Record) ViewFrom(viewer Record) {
	rec.Viewer, rec.Terminal, rec.Attended = viewer.Process, viewer.Terminal, viewer.Attended
}
