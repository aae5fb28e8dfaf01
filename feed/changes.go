package feed

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"agent-hud/history/changes"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/workspace"
)

// Changes are read only during a turn, when the person is watching for them, so they may take more of the time than git's status.
const changesRestPerWork = 2

// onDisk is what a session has changed on disk.
type onDisk struct {
	turn, session *session.Changes
	turnNumber    int
	collisions    map[string][]string // by the other session's id
}

// ofLatestTurn is nil if they are not known. A turn that is not read yet has changed nothing until its first call.
func (d onDisk) ofLatestTurn(s session.Summary) *session.Changes {
	switch n := len(s.Turns); {
	case d.turnNumber == latestTurn(s) && d.turn != nil:
		return d.turn
	case d.session != nil && n > 0 && s.Turns[n-1].Calls == 0:
		return &session.Changes{Files: []session.ChangedFile{}}
	}
	return nil
}

// changesReader keeps a session's changes current, in a goroutine of its own.
type changesReader struct {
	reread chan struct{}
	latest atomic.Pointer[Snapshot]
	// key is the part of the latest Snapshot that the changes depend on. It belongs to the feed's goroutine.
	key []string
}

// see asks for a read if a turn has started or ended, or a tool has edited, in the session or one that shares its tree.
func (r *changesReader) see(snap Snapshot) {
	if r == nil || snap.Loading {
		return
	}
	r.latest.Store(&snap)
	key := []string{changesKey(snap.Session)}
	for _, other := range snap.Others {
		if other.Cwd == snap.Session.Cwd {
			key = append(key, changesKey(other))
		}
	}
	if !slices.Equal(key, r.key) {
		r.key = key
		r.nudge()
	}
}

func (r *changesReader) nudge() {
	if r != nil {
		watch.Nudge(r.reread)
	}
}

func changesKey(s session.Summary) string {
	var edited time.Time
	if len(s.Files) > 0 {
		edited = s.Files[0].At
	}
	return fmt.Sprintln(s.ID, s.Cwd, latestTurn(s), s.TurnEnded.UnixNano(), s.ChangedFiles != nil, edited.UnixNano())
}

func latestTurn(s session.Summary) int {
	if len(s.Turns) == 0 {
		return 0
	}
	return s.Turns[len(s.Turns)-1].N
}

// followChanges reads the changes of a session until ctx ends.
func (f *feed) followChanges(ctx context.Context, s *shown) {
	r := &changesReader{reread: make(chan struct{}, 1)}
	callers := f.followCallers(ctx)
	s.changesReader, s.callers = r, callers
	f.watches.Watch(turnRecorded, changes.RecordPath(s.id))

	var view changes.View
	var posted onDisk
	var postedKey string
	var lastSet *changes.Set
	post := func(now onDisk) {
		if !reflect.DeepEqual(now, posted) { // A post would draw a frame.
			posted = now
			f.post(ctx, func() { s.onDisk = now })
		}
	}
	go runPaced(ctx, r.reread, changesRestPerWork, func() {
		snap := r.latest.Load()
		if snap == nil {
			return
		}
		now, key := posted, changesKey(snap.Session)
		if recorded, err := view.Update(snap.Session); recorded || view.Live() || key != postedKey {
			store.Log("changes", err)
			sameTurns := !recorded && key == postedKey
			postedKey = key
			set, err := view.Turn(ctx, latestTurn(snap.Session))
			now.turn, now.turnNumber = changesOf(set, err), latestTurn(snap.Session)
			post(now)
			callers.ask(latestTurn(snap.Session), set)
			// Most calls change no file, and the session's changes cost twice what the turn's do.
			if !sameTurns || now.session == nil || set == nil || !set.SameStates(lastSet) || !reflect.DeepEqual(set.Changes, lastSet.Changes) {
				now.session = changesOf(view.Session(ctx))
			}
			lastSet = set
		}
		now.collisions = collisions(ctx, &view, snap.Session, snap.Others)
		post(now)
	})
}

// readChanges is one read of what followChanges follows.
func readChanges(ctx context.Context, s session.Summary, others []session.Summary) (d onDisk) {
	if s.ID == "" {
		return d
	}
	view, err := changes.Open(s)
	store.Log("changes", err)
	d.turn, d.session = changesOf(view.Turn(ctx, latestTurn(s))), changesOf(view.Session(ctx))
	d.turnNumber, d.collisions = latestTurn(s), collisions(ctx, view, s, others)
	return d
}

// changesOf is nil if they are not known.
func changesOf(set *changes.Set, err error) *session.Changes {
	if err == nil {
		return &set.Changes
	}
	for _, expected := range []error{changes.ErrNoTurn, changes.ErrNotRecorded, changes.ErrGone, context.Canceled} {
		if errors.Is(err, expected) {
			return nil
		}
	}
	store.Log("changes", err)
	return nil
}

func collisions(ctx context.Context, view *changes.View, s session.Summary, others []session.Summary) map[string][]string {
	found := map[string][]string{}
	if !workspace.IsCheckout(s.Cwd) {
		return found
	}
	for _, other := range others {
		if other.ID != s.ID && other.Phase != session.Ended && other.Cwd == s.Cwd {
			// The warning of git's status already says when git fails.
			if paths, _ := view.Collisions(ctx, other); len(paths) > 0 {
				found[other.ID] = paths
			}
		}
	}
	return found
}
