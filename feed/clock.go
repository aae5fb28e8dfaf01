package feed

import (
	"slices"
	"time"

	"agent-hud/fifo"
	"agent-hud/internal/value"
	"agent-hud/session"
)

// A jump back of more than clockSlack means that the clock changed, not that a hook was slow.
const clockSlack = 30 * time.Second

// hookClock notices when the system's clock is set back. The reducer goes by
// time, and would take old events for the latest until the clock had caught up.
type hookClock struct {
	Latest time.Time
	// SetBack is how far the clock went back in all.
	SetBack time.Duration
	stepped bool
}

// observe notes a hook's time. If the clock went back before it, the journal must be replayed.
func (c *hookClock) observe(at time.Time) (replay bool) {
	if c.Latest.Sub(at) > clockSlack && time.Until(c.Latest) > clockSlack {
		c.stepped = true
	} else {
		c.Latest = value.Later(c.Latest, at)
	}
	return c.stepped
}

// replay returns the journal's events up to its position. Those from before the
// clock was set back are moved back as far.
func (c *hookClock) replay(journal fifo.Tail) (events []session.Event) {
	_, _ = (&fifo.Tail{Path: journal.Path}).Read(journal.Offset, func(record []byte) {
		if e, err := session.ParseRecord(record); err == nil {
			events = append(events, e)
		}
	})
	if !c.stepped && c.SetBack == 0 {
		return events
	}
	*c = hookClock{}
	var next time.Time
	for i, e := range slices.Backward(events) {
		if step := e.At.Sub(next); !next.IsZero() && step > clockSlack {
			c.SetBack += step + time.Millisecond
		}
		next, events[i].At = e.At, e.At.Add(-c.SetBack)
		c.Latest = value.Later(c.Latest, events[i].At)
	}
	return events
}

// correct moves back a time from the host's records, which do not show where the clock changed.
func (c *hookClock) correct(at time.Time) time.Time {
	if c.SetBack > 0 && time.Until(at) > clockSlack {
		return at.Add(-c.SetBack)
	}
	return at
}
