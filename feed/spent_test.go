package feed_test

import (
	"testing"
	"time"

	"agent-hud/feed"
	published "agent-hud/host/spent"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

func TestTodayIsShownOnlyWhileItsMonitorLives(t *testing.T) {
	a := newAgent(t).start()
	monitor := a.another("stand-in").start()
	p := follow(t, feed.Session(must(registry.Load(a.id))))
	p.await("no figure", func(s feed.Snapshot) bool { return s.Session.ID == a.id && s.Spent == nil })

	check(t, store.Save(published.Path(), published.Record{
		Spent:   session.Spent{DayEnds: time.Now().Add(time.Hour), Today: session.Amount{USD: new(14.2)}},
		Monitor: must(registry.Load(monitor.id)).Process,
	}))
	p.await("the figure", func(s feed.Snapshot) bool { return s.Spent != nil })
	equal(t, "today", *a.snapshot().Spent.Today.USD, 14.2)

	monitor.kill()
	p.await("no figure", func(s feed.Snapshot) bool { return s.Spent == nil })
	equal(t, "after a kill", a.snapshot().Spent, nil)
}
