package feed

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

const (
	// publishEvery paces a summary whose phase stays the same.
	publishEvery = time.Second
	// checkpointEvery is about as many changes as take ten milliseconds to read again.
	checkpointEvery = 1000
	// turnsPublished covers the running turn and the one that finished last.
	turnsPublished = 2
)

// publisher tells the other panes about one session. Only the process that
// holds the session's lock does, and it is called the session's reader.
type publisher struct {
	id, path string
	lock     *flock.Flock

	at        time.Time
	changes   int
	status    status
	readToEnd bool
}

// status is the part of a summary that others must learn of at once.
type status struct {
	id        string
	phase     session.Phase
	reason    string
	since     int64
	outcome   session.Outcome
	key       int
	attention session.Attention
	// hasTurns turns true once the session has been read, and a snapshot is then due.
	hasTurns bool
}

func statusOf(s *session.Summary) status {
	return status{s.ID, s.Phase, s.Reason, s.Since.UnixNano(), s.Outcome, s.Key, s.Attention, len(s.Turns) > 0}
}

func sessionLock(id, name string) *flock.Flock {
	return store.NewLock(filepath.Join(registry.Dir(id), name))
}

func newPublisher(id string) *publisher {
	return &publisher{id: id, path: registry.SummaryPath(id), lock: sessionLock(id, "publisher.lock")}
}

// acquire takes the lock if it is free, and reports whether we hold it.
func (p *publisher) acquire() bool {
	ours, _ := p.lock.TryLock()
	return ours
}

// release withdraws the summary, which wakes the others so that one takes over.
func (p *publisher) release() {
	if p.lock.Locked() {
		_ = os.Remove(p.path)
		_ = p.lock.Close()
		*p = publisher{id: p.id, path: p.path, lock: p.lock}
	}
}

// publish writes what is due. If a change must wait, it returns for how long.
func (p *publisher) publish(r *reader) (wait time.Duration) {
	if !p.lock.Locked() || r.changes == p.changes && !p.at.IsZero() {
		return 0
	}
	now := statusOf(new(r.forOthers()))
	// Every reader waits for the same tick of the clock, so that a pane wakes once for all of them.
	if wait = min(publishEvery, time.Until(p.at.Truncate(publishEvery).Add(publishEvery))); wait > 0 && now == p.status && r.readToEnd == p.readToEnd {
		return wait
	}
	s := r.cacheEntry()
	s.Reader, _ = proc.Self()
	store.Log("summary", writeCache(p.path, registry.Dir(p.id), s))
	r.saveCheckpoint(checkpointEvery)
	p.at, p.status, p.changes, p.readToEnd = time.Now(), now, r.changes, r.readToEnd
	return 0
}

// forOthers is the summary without the details that only its own pane shows,
// and without figures that are still being added up.
func (r *reader) forOthers() session.Summary {
	sum := r.summary()
	sum.Tools.Recent, sum.Context.History = nil, nil
	sum.Turns = sum.Turns[max(0, len(sum.Turns)-turnsPublished):]
	if !r.readToEnd {
		sum.Cost.USD, sum.Context, sum.Turns = nil, session.Context{}, nil
	}
	if !r.journalRead {
		sum.Phase, sum.Reason, sum.Turn = session.Connecting, "", session.Turn{}
	}
	return sum
}

// A pane reads the session that it shows in any case, so others leave that
// session to it. It says so by holding this lock.
const paneLock = "pane.lock"

func hasPane(id string) bool {
	locked, _ := store.Locked(filepath.Join(registry.Dir(id), paneLock))
	return locked
}
