package monitor

import (
	"context"
	"os"
	"time"

	"agent-hud/feed"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// queue is the sessions that need the person, saved so that `next` need not read every session.
type queue struct {
	Monitor proc.ID  `json:"monitor"`
	Entries []queued `json:"entries"`
}

type queued struct {
	ID        string            `json:"id"`
	Attention session.Attention `json:"attention"`
	Since     time.Time         `json:"since"`
	TurnEnded time.Time         `json:"turn_ended"`
}

// queuePath has a directory of its own, so that writing it wakes no pane.
func queuePath() string { return store.Path("queue", "queue.json") }

func saveQueue(_ context.Context, sessions []session.Summary) {
	var q queue
	for _, s := range sessions {
		if s.Attention != "" {
			q.Entries = append(q.Entries, queued{s.ID, s.Attention, s.Since, s.TurnEnded})
		}
	}
	if len(q.Entries) == 0 {
		_ = os.Remove(queuePath())
		return
	}
	q.Monitor, _ = proc.Self()
	store.Log("monitor", store.Save(queuePath(), q))
}

// Queue lists at least the sessions that need the person, most urgent first. Only ID, Attention and Since are sure
// to be set. It reads the sessions themselves if the monitor is gone or behind.
func Queue() []session.Summary {
	q, err := store.Load[queue](queuePath())
	if err != nil || !q.Monitor.Alive() {
		return feed.Sessions()
	}
	var sessions []session.Summary
	for _, e := range q.Entries {
		if e.Attention != session.AttentionWaiting && registry.Seen(e.ID).After(e.TurnEnded) {
			return feed.Sessions()
		}
		sessions = append(sessions, session.Summary{ID: e.ID, Attention: e.Attention, Since: e.Since})
	}
	if session.Line(sessions) != feed.Line() { // Line does not trust a frozen process.
		return feed.Sessions()
	}
	return sessions
}
