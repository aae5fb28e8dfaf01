package index

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"agent-hud/internal/parallel"
	"agent-hud/internal/registry"
	"agent-hud/internal/value"
	"agent-hud/workspace"
)

// sessionInfo is what is stored of a session, besides its requests. The fields are stored by position,
// so a change to them or to their types needs a new version.
type sessionInfo struct {
	Host, ID                         string
	Name, Title, Prompt, Dir, Branch timedText
	Project                          string
	// Began leaves out what a fork inherited.
	Began, Ended time.Time
	Copies       []transcript
}

// timedText is a text with the time of its record. Set tells an empty text from none.
type timedText struct {
	At   time.Time
	Text string
	Set  bool
}

func (d *timedText) keepLatest(other timedText) {
	if other.Set && (!d.Set || !other.At.Before(d.At)) {
		*d = other
	}
}

func (d *timedText) keepEarliest(other timedText) {
	if other.Set && (!d.Set || other.At.Before(d.At)) {
		*d = other
	}
}

// transcript is one of the files that have held a session's records.
type transcript struct {
	Path  string
	Env   map[string]string
	Ended time.Time
}

// merge adds what was read from the transcript of rec.
func (f *sessionInfo) merge(rec registry.Record, read *sessionInfo) {
	dir := f.Dir.Text
	f.Host, f.ID = rec.Host, rec.ID
	f.Name.keepLatest(read.Name)
	f.Title.keepLatest(read.Title)
	f.Prompt.keepEarliest(read.Prompt)
	f.Branch.keepLatest(read.Branch)
	// The project is settled when a directory is first seen, since a worktree may be deleted later.
	if f.Dir.keepLatest(read.Dir); f.Dir.Text != dir {
		f.Project = read.Project
	}
	f.Began, f.Ended = value.Earlier(f.Began, read.Began), value.Later(f.Ended, read.Ended)

	i := slices.IndexFunc(f.Copies, func(t transcript) bool { return t.Path == rec.Transcript })
	if i < 0 {
		i, f.Copies = len(f.Copies), append(f.Copies, transcript{Path: rec.Transcript})
	}
	f.Copies[i].Env, f.Copies[i].Ended = rec.Env, value.Later(f.Copies[i].Ended, read.Ended)
	slices.SortFunc(f.Copies, func(a, b transcript) int { return cmp.Or(b.Ended.Compare(a.Ended), cmp.Compare(a.Path, b.Path)) })
}

func (f *sessionInfo) name() string { return cmp.Or(f.Name.Text, f.Title.Text, f.Prompt.Text) }

// session makes the Session. Its Transcript is the copy that goes on longest, of those that still exist.
func (f *sessionInfo) session() *Session {
	found := slices.IndexFunc(f.Copies, func(t transcript) bool {
		return !errors.Is(unix.Access(t.Path, unix.F_OK), fs.ErrNotExist)
	})
	kept := f.Copies[max(found, 0)]
	return &Session{
		Record: registry.Record{ID: f.ID, Host: f.Host, Dir: f.Dir.Text, Transcript: kept.Path, Env: kept.Env},
		Name:   f.name(), Prompt: f.Prompt.Text,
		Project: f.Project, Branch: f.Branch.Text,
		Began: value.Earlier(f.Began, f.Ended), Ended: f.Ended, Deleted: found < 0,
	}
}

// Sessions lists every session, the latest to end first.
func Sessions() (sessions []*Session, err error) {
	err = withRepair(func(ctx context.Context) (err error) {
		sessions, err = storedSessions(ctx)
		return err
	})
	// One in which nothing was asked or answered is not worth finding.
	sessions = slices.DeleteFunc(sessions, func(s *Session) bool { return s.Ended.IsZero() })
	slices.SortFunc(sessions, func(a, b *Session) int {
		return cmp.Or(b.Ended.Compare(a.Ended), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Host, b.Host))
	})
	return sessions, err
}

func storedSessions(ctx context.Context) ([]*Session, error) {
	var stored []*sessionInfo
	err := view(ctx, func(t *tables) error {
		return t.sessions.scan(nil, nil, func(_, value []byte) error {
			stored = append(stored, &sessionInfo{})
			return unpack(value, stored[len(stored)-1])
		})
	})
	if err != nil {
		return nil, err
	}
	return parallel.Map(stored, (*sessionInfo).session), nil
}

// ProjectOf is the Session.Project of a directory. One that is gone belongs to the checkout above it, if there is one.
func ProjectOf(dir string) string {
	if !filepath.IsAbs(dir) {
		return dir
	}
	root := workspace.Root(dir)
	return cmp.Or(workspace.MainCheckout(root), root)
}
