package changes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-hud/session"
	"agent-hud/workspace/snapshot"
)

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
		return nil, fmt.Errorf("turn %d: %w", n, asGone(err))
	}
	return set, nil
}

func (v *View) turn(ctx context.Context, reported session.TurnRecord) (*Set, error) {
	t := v.rec.find(reported)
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
	set.Exact = v.exact(t, reported)
	if err = set.compare(ctx); t.open() {
		v.openPaths = pathsIn(set.Files)
	}
	return set, err
}

func (v *View) exact(t *turn, reported session.TurnRecord) bool {
	overdue := t.open() && !running(v.sum, reported) && time.Since(reported.TurnEnded) > endGrace
	moved := t.open() && t.From.Root != v.sum.Cwd // The monitor has yet to follow.
	return t.exact() && !overdue && !moved
}

// setBetween is the Set of two snapshots of one workspace, not compared yet.
func setBetween(sessionID string, from, to timedSnapshot) (*Set, error) {
	store, err := openStore(sessionID, from.Root)
	return &Set{Root: from.Root, store: store, from: from.ID, to: to.ID}, err
}

// between is a turn's Set, not compared yet.
func (v *View) between(ctx context.Context, t *turn) (set *Set, err error) {
	if set, err = setBetween(v.sum.ID, t.From, t.To); err != nil || !t.open() {
		return set, err
	}
	if v.now == "" {
		v.now, err = set.store.Take(ctx)
	}
	set.to = v.now
	return set, err
}
