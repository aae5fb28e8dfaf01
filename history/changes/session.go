package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"agent-hud/session"
	"agent-hud/workspace/snapshot"
)

// Session returns the changes to the files that the session's turns changed, each from before its first change.
// If the session has moved, they are those in the workspace of its last turn.
func (v *View) Session(ctx context.Context) (*Set, error) {
	turns := slices.DeleteFunc(slices.Clone(v.rec.Turns), func(t turn) bool { return !t.hasSnapshots() })
	if len(turns) == 0 || !v.rec.Turns[len(v.rec.Turns)-1].hasSnapshots() && (v.rec.Off || turns[len(turns)-1].From.Root != v.sum.Cwd) {
		return v.sessionFromTools(), nil
	}
	set, err := v.session(ctx, turns)
	if err != nil {
		return nil, asGone(err)
	}
	set.Exact = len(v.rec.Turns) < turnsKept && !slices.ContainsFunc(v.rec.Turns, func(t turn) bool { return t.Late || t.Shared || t.Reworked }) &&
		!slices.ContainsFunc(v.sum.Turns, func(reported session.TurnRecord) bool {
			t := v.rec.find(reported)
			return t == nil && reported.Calls > 0 || t != nil && (!v.exact(t, reported) || t.From.Root != set.Root)
		})
	return set, nil
}

// sessionFromTools stands in for a session that has no snapshots, and says why it has none.
func (v *View) sessionFromTools() *Set {
	set := fromTools(v.sum.Cwd, editsSince(v.sum, time.Time{}, nil))
	switch {
	case len(v.rec.Turns) > 0: // They were recorded outside git, or with snapshots off.
	case len(v.sum.Turns) == 0 && len(set.Files) == 0:
		set.noSnapshots = errNoTurnYet
	default:
		set.noSnapshots = fmt.Errorf("%w: agent-hud was not watching this session's turns", ErrNotRecorded)
	}
	return set
}

// session makes the state before from the last state, with each changed file put back.
func (v *View) session(ctx context.Context, turns []turn) (*Set, error) {
	set, err := v.between(ctx, &turns[len(turns)-1])
	if err != nil {
		return nil, err
	}
	before := map[string]snapshot.ID{}
	for _, t := range slices.Backward(turns) {
		if t.From.Root != set.Root {
			continue
		}
		paths, err := set.pathsOf(ctx, t)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			before[path] = t.From.ID
		}
	}
	if set.from, err = set.store.Overlay(ctx, set.to, before); err != nil {
		return nil, err
	}
	return set, set.compare(ctx)
}

// pathsOf lists what a turn changed. An open one ends where the set does.
func (s *Set) pathsOf(ctx context.Context, t turn) ([]string, error) {
	if t.open() {
		t.To.ID = s.to
	} else if t.Files != nil && *t.Files <= pathsKept {
		return slices.Clone(t.Paths), nil
	}
	files, err := s.store.Diff(ctx, t.From.ID, t.To.ID)
	return pathsIn(files), err
}

// pathsIn gives both names of a renamed file.
func pathsIn(files []session.ChangedFile) []string {
	paths := map[string]bool{}
	for _, file := range files {
		if paths[file.Path] = true; file.From != nil {
			paths[*file.From] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}
