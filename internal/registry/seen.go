package registry

import (
	"os"
	"path/filepath"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// keepDeadFor is how long an agent that died stays listed if no one looks at it.
const keepDeadFor = time.Hour

// SeenDir has a file for each session that the person has looked at.
func SeenDir() string { return store.Path("seen") }

func seenPath(id string) string { return filepath.Join(SeenDir(), filepath.Base(Dir(id))) }

// Seen is when the person last saw a session, or zero. A time from before the clock was set back does not count,
// since it would hide every turn until the clock had caught up.
func Seen(id string) time.Time {
	at, _ := store.Load[time.Time](seenPath(id))
	if time.Until(at) > time.Minute {
		return time.Time{}
	}
	return at
}

// MarkSeen records, for every pane, that the person saw a session at this time. An earlier time than the one on record
// changes nothing. If the agent is dead, it leaves the list.
func MarkSeen(id string, at time.Time) error {
	rec, err := Load(id)
	if err != nil {
		return err
	}
	if rec.Process.Gone() {
		Unregister(rec.Process)
	}
	if !at.After(Seen(id)) {
		return nil
	}
	return store.Save(seenPath(id), at.UTC())
}

// MarkDied records that an agent has only just died, however long ago its last event was.
func MarkDied(agent proc.ID) { _ = os.Chtimes(livePath(agent), time.Time{}, time.Now()) }

// diedLately reports that an agent on record went without a word in the last hour, and that no other has resumed its session.
func (rec Record) diedLately() bool {
	if time.Since(lastEvent(rec.ID)) >= keepDeadFor && time.Since(lastChange(livePath(rec.Process))) >= keepDeadFor {
		return false
	}
	holder, _ := Load(rec.ID)
	return holder.Process == rec.Process && rec.Process.Gone()
}
