// Package hook runs inside the agent's hook. It journals events, attaches the pane, registers with the
// keeper and sends guidance. Nothing here may fail the agent, or wait for cgc, git or the pane.
package hook

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"agent-hud/cgc/client"

	"agent-hud/cgc"
	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal/attach"
)

// Hook handles one host's messages.
type Hook struct {
	Host host.Host
	Now  func() time.Time
	Gate func(root string) cgc.Gate
	// StartCatchUp has CatchUp run for a session, and does not wait for it. If told, that process calls StartUpkeep too.
	StartCatchUp func(session string, withUpkeep bool) error
}

// New returns a Hook that uses the real clock and the keeper's recorded gate.
func New(h host.Host) Hook {
	// UTC spares each hook the reading of the time zone.
	return Hook{h, func() time.Time { return time.Now().UTC() }, client.ForCaller, startCatchUp}
}

// Run serves one invocation. Errors and panics are logged, never returned.
func (h Hook) Run(in io.Reader, out io.Writer) {
	defer logPanic()
	pushers := map[string]*pusher{} // by session
	defer func() {
		for _, p := range pushers {
			p.stop()
		}
	}()
	logError(h.Host.DecodeHook(in, out, h.Now, func(m host.Message) {
		defer logPanic()
		logError(h.handle(m, pushers))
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

func (h Hook) handle(m host.Message, pushers map[string]*pusher) error {
	now := h.Now()
	if _, err := os.Stat(registry.Path(m.Session)); err != nil && m.Trigger == host.Exit {
		return nil // Some of a host's own commands end a session that never began.
	} else if err == nil && m.Trigger == host.NoTrigger && !m.GraphAnswered && m.Delivery == nil {
		return journal(m.Session, m.Events...)
	}
	r := request{Hook: h, Message: m, now: now}
	if (m.Trigger == host.Resume || m.Trigger == host.Exit) && r.ownedByOtherAgent() {
		return nil
	}
	if err := r.loadOrRegister(); err != nil {
		return errors.Join(err, journal(m.Session, m.Events...))
	}
	// The journal comes first, so that nothing below can lose an event, and a pane never switches to an empty session.
	errs := []error{journal(m.Session, r.Events...)}
	if r.registered { // before the guidance, which goes by the gate that this may write
		errs = append(errs, r.registerWithKeeper())
	}
	errs = append(errs, r.sendGuidance(pushers))
	if m.Trigger == host.TurnEnd {
		r.followCard()
	}
	return errors.Join(append(errs, r.tellOthers())...)
}

// tellOthers comes last, since each process that it wakes or starts competes with the hook for a core.
func (r *request) tellOthers() error {
	var errs []error
	if r.GraphAnswered {
		client.GraphAnswered(r.rec.Root)
	}
	switch {
	case r.Trigger == host.Prompt && !r.registered:
		errs = append(errs, r.registerWithKeeper())
	case r.Trigger == host.TurnEnd:
		client.TurnEnded(r.rec.Root)
	case r.Trigger == host.Exit:
		client.Unregister(r.rec.Root, client.Agent{Process: r.rec.Process, Session: r.rec.ID})
		registry.Unregister(r.rec.Process)
	}
	if r.registered || r.Trigger == host.Prompt {
		errs = append(errs, attach.Show(r.rec, r.now, r.Trigger == host.Prompt), r.announceSwitch())
	}
	return errors.Join(append(errs, r.startBackgroundWork())...)
}

// startBackgroundWork starts as few processes as it can, since each costs a hook as much as the rest of its work.
func (r *request) startBackgroundWork() (err error) {
	upkeep := upkeepDue(r.Trigger)
	if r.Trigger == host.Prompt && !upkeep { // Upkeep starts the monitor too.
		err = EnsureMonitor()
	}
	if r.catchUpDue {
		return errors.Join(err, r.StartCatchUp(r.Session, upkeep))
	} else if upkeep {
		return StartUpkeep(r.Host)
	}
	return err
}

// request is a message that needs more than journaling, with its session's record.
type request struct {
	host.Message
	Hook
	now time.Time

	rec registry.Record
	// registered is set when this message brought the agent to the session.
	// previous is the session that it was on before, if any.
	registered bool
	previous   string
	// resumed is set when the agent resumed the session without saying so.
	resumed bool
	// hintDue is set until the user is told that the agent's terminal is unknown.
	hintDue bool
	// catchUpDue is set when something was too large to read here.
	catchUpDue bool
}

// sendGuidance sends what is due, as a reply or through the session's pusher.
func (r *request) sendGuidance(pushers map[string]*pusher) error {
	switch {
	case r.Trigger == host.Command:
		return r.answerCommand()
	case r.Trigger == host.Request:
		return r.addCardToRequest()
	case r.Inject != nil:
		gate := r.Gate(r.rec.Root)
		notes, err := r.dueNotes(gate)
		if r.CardWithRequests {
			return errors.Join(err, r.injectNotes(notes))
		}
		return errors.Join(err, r.deliverCard(gate, notes))
	}
	p := pushers[r.Session]
	if p != nil && (r.Push != nil || r.Trigger == host.Leave || r.Trigger == host.Exit) {
		p.stop()
		delete(pushers, r.Session)
	}
	if r.Push != nil {
		pushers[r.Session] = r.startPusher()
	} else if p != nil && r.Delivery != nil {
		return p.update(r.Delivery)
	}
	return nil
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
