// Package changes tells what a session, or one of its turns, changed on disk. It compares snapshots of the work tree,
// which Record takes as turns start and end.
package changes

import (
	"context"
	"errors"
	"io"
	"slices"

	"agent-hud/session"
	"agent-hud/workspace/snapshot"
)

// The reasons why changes cannot be shown.
var (
	ErrNoTurn      = errors.New("the session has no such turn")
	ErrNotRecorded = errors.New("no snapshot was taken")
	ErrGone        = errors.New("the snapshots are gone: the repository no longer has the commits that they rest on")
	ErrNoPatch     = errors.New("there is no patch without snapshots, which need a git repository and changes.snapshots on")
	errNoTurnYet   = errors.New("the session has had no turn yet")
)

// Set is the changes of a turn or a session, with the two states of the tree that they lie between.
type Set struct {
	session.Changes
	// Root is the workspace that the paths are relative to.
	Root string

	store    *snapshot.Store // nil if the editing tools' counts stand in
	from, to snapshot.ID
	// noSnapshots says why there is no store.
	noSnapshots error
}

// Patch writes a patch of the given files, or of all. It holds their bytes as they are, so it is not fit for a terminal.
func (s *Set) Patch(ctx context.Context, w io.Writer, paths ...string) error {
	if s.store == nil {
		return s.noSnapshots
	}
	for _, file := range s.Files {
		if file.From != nil && slices.Contains(paths, file.Path) {
			paths = append(slices.Clip(paths), *file.From) // Without its old name, a renamed file looks new.
		}
	}
	return asGone(s.store.Patch(ctx, w, s.from, s.to, paths...))
}

// Before reads a file as it was before the changes.
func (s *Set) Before(ctx context.Context, path string) ([]byte, error) {
	return s.read(ctx, s.from, path)
}

// After reads a file as the changes left it.
func (s *Set) After(ctx context.Context, path string) ([]byte, error) { return s.read(ctx, s.to, path) }

func (s *Set) read(ctx context.Context, id snapshot.ID, path string) ([]byte, error) {
	if s.store == nil {
		return nil, s.noSnapshots
	}
	content, err := s.store.Read(ctx, id, path)
	return content, asGone(err)
}

// asGone turns the errors of a store that has lost its repository or its commits into ErrGone.
func asGone(err error) error {
	if errors.Is(err, snapshot.ErrGone) || errors.Is(err, snapshot.ErrNoRepository) {
		return ErrGone
	}
	return err
}

// Of returns the changes of turn n, or of the whole session if n is 0. A running turn counts up to now.
func Of(ctx context.Context, sum session.Summary, n int) (*Set, error) {
	v, err := Open(sum)
	if err != nil {
		return nil, err
	}
	if n == 0 {
		return v.Session(ctx)
	}
	return v.Turn(ctx, n)
}

func (s *Set) compare(ctx context.Context) error {
	files, err := s.store.Diff(ctx, s.from, s.to)
	s.Files = append([]session.ChangedFile{}, files...)
	return err
}
