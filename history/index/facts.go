package index

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"agent-hud/internal/registry"
	"agent-hud/internal/value"
	"agent-hud/workspace"
)

// facts is what is stored of a session, besides its requests. The fields are stored by position,
// so a change to them or to their types needs a new version.
type facts struct {
	Host, ID                         string
	Name, Title, Prompt, Dir, Branch dated
	Project                          string
	// Began leaves out what a fork inherited.
	Began, Ended time.Time
	Copies       []transcript
}

// dated is a text, and when it was said.
type dated struct {
	At   time.Time
	Text string
	Set  bool
}

func (d *dated) keepLatest(other dated) {
	if other.Set && (!d.Set || !other.At.Before(d.At)) {
		*d = other
	}
}

func (d *dated) keepEarliest(other dated) {
	if other.Set && (!d.Set || other.At.Before(d.At)) {
		*d = other
	}
}

// transcript is one of the places where a session's records have been.
type transcript struct {
	Path  string
	Env   map[string]string
	Ended time.Time
}

// merge takes in what was read from the transcript of rec.
func (f *facts) merge(rec registry.Record, read *facts) {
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

func (f *facts) name() string { return cmp.Or(f.Name.Text, f.Title.Text, f.Prompt.Text) }

// session makes the Session. Its Transcript is the copy that goes on longest, of those that still exist.
func (f *facts) session() *Session {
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

// ProjectOf is the Session.Project of a directory. One that is gone belongs to the checkout above it, if there is one.
func ProjectOf(dir string) string {
	if !filepath.IsAbs(dir) {
		return dir
	}
	root := workspace.Root(dir)
	return cmp.Or(workspace.MainCheckout(root), root)
}
