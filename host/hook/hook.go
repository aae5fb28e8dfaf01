// Package hook is what happens inside the agent's hook: journal the events, bring the pane and the
// keeper along, and say what the model should be told. Nothing here may fail the agent, or wait for
// cgc, git or the pane.
package hook

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/keeper"
	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal/attach"
	"agent-hud/workspace"
)

// Hook is one host's hook.
type Hook struct {
	Host host.Host
	Now  func() time.Time
	Gate func(root string) cgc.Gate
}

// New is the host's hook on the real clock and the keeper's records.
func New(h host.Host) Hook {
	// UTC spares each hook the reading of the time zone.
	return Hook{h, func() time.Time { return time.Now().UTC() }, keeper.Recorded}
}

// Run serves one invocation. Whatever goes wrong is logged.
func (h Hook) Run(in io.Reader, out io.Writer) {
	defer logPanic()
	briefers := map[string]*briefer{} // by session
	logError(h.Host.DecodeHook(in, out, h.Now, func(m host.Message) {
		defer logPanic()
		logError(h.handle(m, briefers))
	}))
}

func logPanic() {
	if cause := recover(); cause != nil {
		logError(fmt.Errorf("panic: %v", cause))
	}
}

func logError(err error) {
	if err != nil {
		store.Log("hook", errors.New(session.Scrub(err.Error())))
	}
}

func (h Hook) handle(m host.Message, briefers map[string]*briefer) error {
	now := h.Now()
	if _, err := os.Stat(registry.Path(m.Session)); err != nil && m.Trigger == host.Exit {
		return nil // Some of a host's own commands end a session that never began.
	} else if err == nil && m.Trigger == host.NoTrigger && !m.GraphAnswered && m.Delivery == nil {
		return journal(m.Session, m.Events...)
	}
	c := call{Hook: h, Message: m, now: now}
	if (m.Trigger == host.Resume || m.Trigger == host.Exit) && c.visiting() {
		return nil
	}
	if err := c.locate(); err != nil {
		return errors.Join(err, journal(m.Session, m.Events...))
	}
	// The journal comes first, so that a pane never switches to an empty session.
	errs := []error{journal(m.Session, c.Events...)}

	if c.entered || m.Trigger == host.Prompt {
		errs = append(errs, attach.Show(c.rec, now), c.forward(), keeper.Register(c.rec.Root, c.agent()))
	}
	errs = append(errs, c.speak(briefers))
	if m.GraphAnswered {
		keeper.GraphAnswered(c.rec.Root)
	}
	switch m.Trigger {
	case host.Start, host.Resume:
		errs = append(errs, registry.Sweep(now), binary.Refresh(), host.Upgrade(c.Host))
	case host.TurnEnd:
		keeper.TurnEnded(c.rec.Root)
	case host.Exit:
		keeper.Unregister(c.rec.Root, keeper.Agent{Process: c.rec.Process, Session: c.rec.ID})
		registry.Unregister(c.rec.Process)
	}
	return errors.Join(errs...)
}

// call is a message that needs more than journaling.
type call struct {
	host.Message
	Hook
	now time.Time

	rec registry.Record
	// entered is set when the agent has just come to this session, from the
	// one named previous if any.
	entered  bool
	previous string
}

// speak says what is due, in whichever way the agent takes it.
func (c *call) speak(briefers map[string]*briefer) error {
	if c.Trigger == host.Command {
		return c.command()
	} else if c.Inject != nil {
		gate := c.Gate(c.rec.Root)
		notes, err := c.notes(gate)
		return errors.Join(err, c.guide(gate, notes))
	}
	b := briefers[c.Session]
	if b != nil && (c.Push != nil || c.Trigger == host.Leave || c.Trigger == host.Exit) {
		b.stop()
		delete(briefers, c.Session)
	}
	if c.Push != nil {
		briefers[c.Session] = c.brief()
	} else if b != nil && c.Delivery != nil {
		return b.update(c.Delivery)
	}
	return nil
}

// visiting reports a second process that comes to or leaves a session which a
// person's agent is still on. That agent keeps it, unless a person brings the other.
func (c *call) visiting() bool {
	holder, err := registry.Load(c.Session)
	if err != nil || !holder.Attended || !holder.Process.Alive() {
		return false
	}
	current, _ := registry.Current(holder.Process)
	caller, err := c.Identify()
	return err == nil && caller.Process != holder.Process && current.ID == c.Session && (!caller.Attended || c.Trigger == host.Exit)
}

// locate finds the session's record, and makes one at a start, or when the
// first sign of a session is some other event.
func (c *call) locate() (err error) {
	starting := c.Trigger == host.Start || c.Trigger == host.Resume || c.Trigger == host.Move
	if c.rec, err = registry.Load(c.Session); err == nil && c.Trigger == host.Prompt && len(c.Events) > 0 && !c.rec.Process.Alive() {
		// Another process took the session from this one, and has ended.
		back := session.Event{Kind: session.Started, At: c.Events[0].At.Add(-time.Millisecond), Session: c.Session}
		c.Events = append([]session.Event{back.Sanitize()}, c.Events...)
	} else if err == nil && !starting {
		if c.Transcript == "" || c.Transcript == c.rec.Transcript {
			return nil
		}
		c.rec.Transcript = c.Transcript
		return registry.Register(c.rec)
	}
	if c.rec, err = c.Identify(); err != nil {
		return err
	}
	c.rec.Root, c.rec.Since, c.entered = workspace.Root(c.rec.Dir), c.now, true
	if last, err := registry.Current(c.rec.Process); err == nil && last.ID != c.rec.ID {
		c.previous = last.ID
	}
	return registry.Register(c.rec)
}

// forward tells the reader of the old session's FIFO about the new one, in case
// the signal is lost.
func (c *call) forward() error {
	if c.previous == "" {
		return nil
	}
	record, err := session.Event{Kind: session.Started, At: c.now, Session: c.Session}.Sanitize().Record()
	if err != nil {
		return err
	}
	return fifo.ForSession(c.previous).Send(record)
}

func (c *call) agent() keeper.Agent {
	return keeper.Agent{
		Process:   c.rec.Process,
		Session:   c.rec.ID,
		OwnServer: slices.ContainsFunc(host.MCPServers(c.Host, c.rec), host.Server.IsCGC),
	}
}

func journal(id string, events ...session.Event) error {
	var errs []error
	for _, e := range events {
		record, err := e.Record()
		if err == nil {
			err = fifo.ForSession(id).Append(record)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
