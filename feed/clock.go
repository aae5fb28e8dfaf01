package feed

import (
	"bytes"
	"math"
	"slices"
	"time"

	"agent-hud/fifo"
	"agent-hud/session"
)

// clockSlack is more than a slow hook can put its event out of order by.
const clockSlack = 30 * time.Second

// setBack reports that the clock was set back before this event. The reducer goes
// by time, and would take the past for news until the clock had caught up.
func (s *reader) setBack(e session.Event) bool {
	return s.lastHook.Sub(e.At) > clockSlack && time.Until(s.lastHook) > clockSlack
}

// redate reads the session again, up to a record that came after the clock was
// set back, with all that went before moved back as far.
func (s *reader) redate(last []byte) {
	var events []session.Event
	var steps []time.Duration // how far the clock went back before each
	done := false
	journal := fifo.Tail{Path: fifo.ForSession(s.id).Journal()}
	_, _ = journal.Read(math.MaxInt64, func(record []byte) {
		if e, err := session.ParseRecord(record); err == nil && !done {
			step := time.Duration(0)
			if n := len(events); n > 0 && events[n-1].At.Sub(e.At) > clockSlack {
				step = events[n-1].At.Sub(e.At) + time.Millisecond
			}
			events, steps, done = append(events, e), append(steps, step), bytes.Equal(record, last)
		}
	})
	s.ahead, s.lastHook = 0, time.Time{}
	for i, step := range slices.Backward(steps) {
		events[i].At = events[i].At.Add(-s.ahead)
		s.ahead += step
	}
	s.state = s.state.Blank()
	if s.reopen != nil {
		s.source = s.reopen()
	}
	for _, e := range events {
		s.hooked(e)
	}
	s.readSource()
}

// logged applies an event from the host's own records, which tell of no such step.
func (s *reader) logged(e session.Event) {
	if s.ahead > 0 && time.Until(e.At) > clockSlack {
		e.At = e.At.Add(-s.ahead)
	}
	s.apply(e)
}
