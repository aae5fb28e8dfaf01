package changes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/value"
	"agent-hud/session"
	"agent-hud/workspace/snapshot"
)

// endGrace is how soon after a turn's end a snapshot still shows that end. The person may edit afterwards.
const endGrace = 5 * time.Second

// Record takes a snapshot if one of the session's turns has started or ended since the last call. The others are the
// sessions that may share its tree. Only one call at a time may run for a session.
func Record(ctx context.Context, sum session.Summary, others []session.Summary) error {
	agent, err := registry.Load(sum.ID)
	if err != nil || agent.Found || sum.Phase == session.Connecting || sum.Cwd == "" {
		return nil //nolint:nilerr // The session has been removed, or never ran our hook.
	}
	r := recorder{sum: sum, agent: agent, taken: map[string]timedSnapshot{}, touched: map[int]bool{}}
	if r.record, err = load(sum.ID); err != nil {
		// What cannot be read is kept aside, so that later turns are still recorded.
		r.errs = append(r.errs, err, os.Rename(RecordPath(sum.ID), RecordPath(sum.ID)+".unreadable"))
	}
	for _, reported := range sum.Turns {
		r.update(ctx, reported, others)
	}
	// An agent can be at work before its turn is known: its prompt may be on its way, or its transcript still unread.
	if r.LastIdle.Root != sum.Cwd && (sum.Phase == session.Idle || sum.Phase != session.Ended && len(sum.Turns) == 0) {
		r.LastIdle = r.snapshot(ctx, sum.Cwd)
	}
	for i := range r.Turns {
		if t := &r.Turns[i]; !t.open() && t.Files == nil && r.touched[t.N] {
			r.count(ctx, t)
		}
	}
	r.Turns = r.Turns[max(0, len(r.Turns)-turnsKept):]
	return errors.Join(append(r.errs, store.Save(RecordPath(sum.ID), r.record))...)
}

// recorder holds the state of one call of Record.
type recorder struct {
	record
	sum   session.Summary
	agent registry.Record

	taken   map[string]timedSnapshot // by workspace
	touched map[int]bool             // the turns whose snapshots have changed
	errs    []error
}

// update brings the record of one turn into line with what the session reports of it.
func (r *recorder) update(ctx context.Context, reported session.TurnRecord, others []session.Summary) {
	live, t := running(r.sum, reported), r.find(reported)
	if t == nil {
		if t = r.begin(ctx, reported, live); t == nil {
			return
		}
	}
	t.N, t.Began = reported.N, reported.Began
	last := t == &r.Turns[len(r.Turns)-1]
	if last && t.open() && t.From.Root != r.sum.Cwd {
		r.followMove(ctx, t)
	}
	if !reported.FirstCall.IsZero() {
		r.checkStart(ctx, t, reported, live)
	}
	switch {
	case live && last && !t.open(): // A hook has refused to let the agent stop.
		r.Counted = withoutEdits(r.Counted, t.Edits)
		t.Ended, t.To, t.Files, t.Paths, t.Edits = time.Time{}, timedSnapshot{}, nil, nil, nil
	case !live && t.open():
		r.end(ctx, t, reported.TurnEnded)
	case !live && last && reported.TurnEnded.After(value.Later(t.To.At, t.Ended)): // The same, but it was over before we looked.
		r.Counted = withoutEdits(r.Counted, t.Edits)
		r.end(ctx, t, reported.TurnEnded)
	}
	t.Shared = t.Shared || slices.ContainsFunc(others, func(other session.Summary) bool { return other.ID != r.sum.ID && workedDuring(other, t) })
}

// begin puts a turn on record, unless it is history: its start can no longer be known.
func (r *recorder) begin(ctx context.Context, reported session.TurnRecord, live bool) *turn {
	if !live && (reported.Began.Before(r.agent.Since.Add(-beganSlack)) || reported.Began.Before(r.LastIdle.At) && r.LastIdle.At.Sub(reported.TurnEnded) > endGrace) {
		return nil
	}
	t := turn{N: reported.N, Began: reported.Began}
	if len(r.Turns) > 0 {
		last := &r.Turns[len(r.Turns)-1]
		if !last.Began.Before(reported.Began) {
			return nil
		}
		if last.open() { // Its end was missed.
			r.end(ctx, last, time.Time{})
		}
	}
	r.start(ctx, &t)
	if r.LastIdle.Root == t.From.Root {
		t.Earlier = r.LastIdle
	}
	t.Reworked = t.From.ID != "" && r.reworked(ctx, t.Earlier, t.From)
	r.Turns = append(r.Turns, t)
	return &r.Turns[len(r.Turns)-1]
}

// start notes the state of the session's workspace as the one that a turn begins from.
func (r *recorder) start(ctx context.Context, t *turn) {
	t.From, t.Head = r.snapshot(ctx, r.sum.Cwd), ""
	if t.From.ID != "" {
		t.Head = head(ctx, t.From.Root)
	}
}

// reworked reports that a file of the turns so far changed between two snapshots, or that this cannot be ruled out.
func (r *recorder) reworked(ctx context.Context, from, to timedSnapshot) bool {
	if len(r.Turns) == 0 || from.ID == "" || from.ID == to.ID {
		return false
	}
	set, err := setBetween(r.sum.ID, from, to)
	if err != nil || set.compare(ctx) != nil {
		return true
	}
	paths := pathsIn(set.Files)
	return len(paths) > 0 && slices.ContainsFunc(r.Turns, func(t turn) bool {
		unlisted := t.Files == nil || *t.Files > pathsKept
		return unlisted || slices.ContainsFunc(t.Paths, func(path string) bool { _, found := slices.BinarySearch(paths, path); return found })
	})
}

// checkStart deals with snapshots that were not complete when a turn's first call began.
func (r *recorder) checkStart(ctx context.Context, t *turn, reported session.TurnRecord, live bool) {
	firstCall := reported.FirstCall
	for i := range r.Turns {
		if before := &r.Turns[i]; before.Began.Before(t.Began) && before.To.At.After(firstCall) {
			before.Late = true
		}
	}
	earlier := t.Earlier
	if t.Earlier = (timedSnapshot{}); t.Late || !t.From.At.After(firstCall) {
		return
	}
	// If the tree was still as it had been before the call, nothing was missed.
	t.Late = earlier.ID != t.From.ID || earlier.At.After(firstCall)
	if earlier.ID != "" {
		if t.From.ID != "" && t.From.ID != earlier.ID {
			id, err := repairLateStart(ctx, r.sum.ID, t, earlier.ID)
			earlier.ID, r.errs = cmp.Or(id, earlier.ID), append(r.errs, err)
		}
		t.From, t.Files = earlier, nil
		r.touched[t.N] = true
	} else if !live && t.From.ID != "" && t.From.At.After(reported.TurnEnded) {
		t.From.ID, t.Files = "", nil // Two snapshots from after the turn would say that it changed nothing.
		r.touched[t.N] = true
	}
}

func (r *recorder) end(ctx context.Context, t *turn, ended time.Time) {
	t.Ended, t.To, t.Files = ended, r.snapshot(ctx, t.From.Root), nil
	t.Late = t.Late || t.To.At.Sub(ended) > endGrace && t.To.ID != t.From.ID
	t.Edits = editsSince(r.sum, t.Began, r.Counted)
	r.LastIdle, r.Counted = t.To, editsSince(r.sum, time.Time{}, nil)
	t.keepWorkLeftBehind()
	r.touched[t.N] = true
}

// count notes what a finished turn changed, so that lists need no git.
func (r *recorder) count(ctx context.Context, t *turn) {
	set := fromTools(t.From.Root, t.Edits)
	if t.hasSnapshots() {
		var err error
		if set, err = setBetween(r.sum.ID, t.From, t.To); err == nil {
			err = set.compare(ctx)
		}
		if err != nil {
			r.errs = append(r.errs, err)
			return
		}
	}
	if t.Files, t.Paths = new(len(set.Files)), nil; len(set.Files) <= pathsKept {
		t.Paths = pathsIn(set.Files)
	}
}

// snapshot takes one for all the turns that start or end in this call of Record.
func (r *recorder) snapshot(ctx context.Context, root string) timedSnapshot {
	if m, ok := r.taken[root]; ok {
		return m
	}
	m := timedSnapshot{Root: root}
	if r.readSetting(); !r.Off {
		snapshots, err := openStore(r.sum.ID, root)
		if err == nil {
			m.ID, err = snapshots.Take(ctx)
		}
		if !errors.Is(err, snapshot.ErrNoRepository) {
			r.errs = append(r.errs, err)
		}
	}
	m.At = time.Now().UTC()
	r.taken[root] = m
	return m
}

// readSetting goes by this agent's environment, not by that of the one that started the monitor.
func (r *recorder) readSetting() {
	if getenv := r.agent.Process.Getenv(); getenv("HOME") != "" {
		r.Off = !config.LoadEnv("", getenv).Changes.Snapshots
	} else {
		r.Off = r.Off || !config.Load("").Changes.Snapshots
	}
}

// workedDuring reports whether another session made calls in the same tree between a turn's two snapshots.
func workedDuring(other session.Summary, t *turn) bool {
	from, to := t.From.At, cmp.Or(t.To.At, time.Now())
	return other.Cwd == t.From.Root && slices.ContainsFunc(other.Turns, func(theirs session.TurnRecord) bool {
		return !theirs.FirstCall.IsZero() && theirs.FirstCall.Before(to) && (running(other, theirs) || theirs.TurnEnded.After(from))
	})
}
