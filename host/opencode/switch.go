package opencode

import (
	"os"
	"time"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/terminal"
)

// enter moves to the session of a prompt. OpenCode marks no resume and no switch in any other way.
func (c *connection) enter(id string, prompted time.Time) {
	left, s := c.current, c.sessions[id]
	if s != nil && s == left {
		return
	}
	at, trigger := prompted.Add(-time.Millisecond), host.Resume
	if left != nil && !left.busy {
		c.close(left, host.Leave, at)
	}
	if s != nil {
		c.close(s, host.Exit, at.Add(-time.Millisecond)) // It was an agent of its own.
	} else {
		s = &liveSession{threads: map[string]*reader{}, waits: map[string]string{}}
		if _, isNew := c.parents[id]; isNew {
			trigger = host.Start
		}
	}
	s.rec, c.sessions[id], c.current = c.newRecord(id), s, s
	c.announce(s, trigger, at, session.Event{Kind: session.Started})
	// A session that is left at work goes on, so it stays in the inbox as an agent of its own, with no pane.
	if left != nil && left.busy {
		left.rec.Process.Part, left.rec.Attended = host.Hash([]byte(left.rec.ID)), false
		c.announce(left, host.Resume, at)
	}
}

// announce registers a session as its record now is.
func (c *connection) announce(s *liveSession, trigger host.Trigger, at time.Time, events ...session.Event) {
	id := s.rec.ID
	c.tell(s, id, at, func(r *reader, m *host.Message) {
		m.Trigger = trigger
		m.Push = func(guidance host.Guidance) error { return c.send(pushed{Guidance: guidance, Session: id}) }
		for _, e := range append(events, c.servers...) {
			r.emit(e)
		}
	})
}

func (c *connection) newRecord(id string) registry.Record {
	rec := registry.Record{
		ID: id, Host: Host{}.Name(), Dir: c.dir, Process: c.agent, Attended: c.attended,
		Terminal: terminal.CurrentPane(os.Getenv), Env: environment(),
	}
	if rec.Transcript = realStorePath(rec.Env); c.wired {
		rec.Env[wiredMark] = "1"
	}
	return rec
}

func (c *connection) close(s *liveSession, trigger host.Trigger, at time.Time) {
	c.tell(s, s.rec.ID, at, func(r *reader, m *host.Message) {
		m.Trigger = trigger
		r.emit(session.Event{Kind: session.Closed})
	})
	if delete(c.sessions, s.rec.ID); s == c.current {
		c.current = nil
	}
}
