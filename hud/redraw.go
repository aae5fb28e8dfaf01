package hud

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// redrawMsg carries the time that it was scheduled for.
type redrawMsg time.Time

// redrawTimer is a model's timer for when something on screen goes out of date.
type redrawTimer struct {
	next time.Time // the earliest redraw that is scheduled
}

// schedule asks for a redraw at a time, unless that is zero or one is due by then.
func (t *redrawTimer) schedule(at, now time.Time) tea.Cmd {
	if at.IsZero() || !t.next.IsZero() && !at.Before(t.next) {
		return nil
	}
	t.next = at
	return tea.Tick(at.Sub(now), func(time.Time) tea.Msg { return redrawMsg(at) })
}

func (t *redrawTimer) fired(msg redrawMsg) {
	if t.next.Equal(time.Time(msg)) {
		t.next = time.Time{}
	}
}
