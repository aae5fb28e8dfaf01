// Package changes tells what a session, or one of its turns, changed on disk. It compares snapshots of the work tree,
// which Record takes as turns start and end.
package changes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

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
	return explain(s.store.Patch(ctx, w, s.from, s.to, paths...))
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
	return content, explain(err)
}

func explain(err error) error {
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

// View answers several questions about a session at one moment, with one snapshot of the present at most.
// The zero View is ready for Update.
type View struct {
	sum session.Summary
	Counter
	now snapshot.ID
	// openPaths is what the open turn had changed when it was last asked for.
	openPaths []string
}

// Open reads the session's record.
func Open(sum session.Summary) (*View, error) {
	v := new(View)
	_, err := v.Update(sum)
	return v, err
}

// Update moves the View to the present, and reports whether the record has changed.
func (v *View) Update(sum session.Summary) (recorded bool, err error) {
	v.sum, v.now = sum, ""
	if recorded, err = v.reload(sum.ID); recorded {
		v.openPaths = nil
	}
	return recorded, err
}

// Live reports whether an edit made now would alter the answers.
func (v *View) Live() bool {
	return len(v.rec.Turns) > 0 && v.rec.Turns[len(v.rec.Turns)-1].open()
}

// Turn returns the changes of turn n.
func (v *View) Turn(ctx context.Context, n int) (*Set, error) {
	turns := v.sum.Turns
	if len(turns) > 0 && 0 < n && n < turns[0].N {
		return nil, fmt.Errorf("turn %d is too old: only turns %d to %d are kept", n, turns[0].N, turns[len(turns)-1].N)
	}
	i := slices.IndexFunc(turns, func(t session.TurnRecord) bool { return t.N == n })
	if i < 0 {
		return nil, fmt.Errorf("turn %d: %w", n, ErrNoTurn)
	}
	set, err := v.turn(ctx, turns[i])
	if err != nil {
		return nil, fmt.Errorf("turn %d: %w", n, explain(err))
	}
	return set, nil
}

func (v *View) turn(ctx context.Context, told session.TurnRecord) (*Set, error) {
	t := v.rec.find(told)
	switch {
	case t == nil:
		return nil, ErrNotRecorded
	case !t.hasSnapshots() && t.open():
		return fromTools(t.From.Root, editsSince(v.sum, t.Began, v.rec.Counted)), nil
	case !t.hasSnapshots():
		return fromTools(t.From.Root, t.Edits), nil
	}
	set, err := v.between(ctx, t)
	if err != nil {
		return nil, err
	}
	set.Exact = v.exact(t, told)
	if err = set.compare(ctx); t.open() {
		v.openPaths = pathsIn(set.Files)
	}
	return set, err
}

func (v *View) exact(t *turn, told session.TurnRecord) bool {
	overdue := t.open() && !running(v.sum, told) && time.Since(told.TurnEnded) > endGrace
	return t.exact() && !overdue
}

// between is a turn's Set, not compared yet.
func (v *View) between(ctx context.Context, t *turn) (set *Set, err error) {
	set = &Set{Root: t.From.Root, from: t.From.ID, to: t.To.ID}
	if set.store, err = snapshot.Open(storeDir(v.sum.ID, set.Root), set.Root); err != nil || !t.open() {
		return set, err
	}
	if v.now == "" {
		v.now, err = set.store.Take(ctx)
	}
	set.to = v.now
	return set, err
}

func (s *Set) compare(ctx context.Context) error {
	files, err := s.store.Diff(ctx, s.from, s.to)
	s.Files = append([]session.ChangedFile{}, files...)
	return err
}
