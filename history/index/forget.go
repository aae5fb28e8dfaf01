package index

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-hud/internal/value"
)

// copyLimit is how much is copied to a new index in one transaction, which is held in memory.
const copyLimit = 4 << 20

// Forget removes the sessions that match, which should be whole projects, and returns their number.
// Their records up to now are not counted again.
func Forget(match func(*Session) bool) (count int, err error) {
	err = withRepair(func(ctx context.Context) error {
		sessions, err := storedSessions(ctx)
		if err != nil {
			return err
		}
		cuts, now := map[SessionKey]time.Time{}, time.Now()
		count = 0
		for _, s := range sessions {
			if match(s) {
				if cuts[s.Key()] = value.Later(now, s.Ended); !s.Ended.IsZero() {
					count++
				}
				if s.Project != "" {
					cuts[projectKey(s.Project)] = now
				}
			}
		}
		if len(cuts) > 0 {
			// A deleted entry would stay readable in the file's free pages, so the rest moves to a new file.
			err = change(ctx, func(old *tables) error {
				return replace(func(t *tables) error { return t.copyWithout(old, cuts) })
			})
		}
		// An index that was set aside has them too, and all that is intact in it has been salvaged.
		if err == nil && (len(cuts) > 0 || len(sessions) == 0) {
			err = removeDamaged()
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return count, nil
}

// dropForgottenCopies keeps a later fork from bringing back what was forgotten with its project.
func (r *reading) dropForgottenCopies(t *tables, project string) error {
	var cut time.Time
	found, err := t.forgotten.load(projectKey(project).bytes(), &cut)
	if found {
		r.requests = slices.DeleteFunc(r.requests, func(each request) bool { return each.mayBeCopy() && each.at <= cut.Unix() })
	}
	return err
}

// copyWithout fills a new index from an old one. Of the sessions to cut it keeps a digest and a time.
func (t *tables) copyWithout(old *tables, cuts map[SessionKey]time.Time) error {
	pending := 0
	for _, part := range []struct {
		from, to *table
		// sessionAt is the place in a key of the session that the entry is about, or -1.
		sessionAt int
	}{
		{&old.accounts, &t.accounts, -1},
		{&old.forgotten, &t.forgotten, 0},
		{&old.sessions, &t.sessions, 0},
		{&old.bookmarks, &t.bookmarks, 0},
		{&old.stamps, &t.stamps, 0},
		{&old.requests, &t.requests, daySize},
	} {
		err := part.from.scan(nil, nil, func(key, value []byte) error {
			if part.sessionAt >= 0 && !cuts[sessionKeyAt(key[part.sessionAt:])].IsZero() {
				return nil
			}
			if pending += len(value); pending > copyLimit {
				pending = 0
				if err := t.commitAndBegin(); err != nil {
					return err
				}
			}
			return part.to.put(bytes.Clone(key), value)
		})
		if err != nil {
			return err
		}
	}
	for key, cut := range cuts {
		if err := t.forgotten.save(key.bytes(), cut); err != nil {
			return err
		}
	}
	return t.saveBackup()
}

// commitAndBegin stores what has been written so far, and continues in a new transaction.
func (t *tables) commitAndBegin() error {
	db := t.tx.DB()
	if err := t.tx.Commit(); err != nil {
		return err
	}
	tx, err := db.Begin(true)
	if err == nil {
		t.bind(tx)
	}
	return err
}

// removeDamaged deletes the indexes that were set aside.
func removeDamaged() error {
	entries, err := os.ReadDir(filepath.Dir(Path()))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), damagedPrefix) || entry.Name() == noticeFile {
			err = errors.Join(err, os.Remove(beside(entry.Name())))
		}
	}
	return err
}
