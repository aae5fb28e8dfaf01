package hook

import (
	"errors"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/workspace"
)

// ownedByOtherAgent reports whether the sender should be ignored because an attended
// agent is still on this session. Only another attended agent may take it over.
func (r *request) ownedByOtherAgent() bool {
	holder, err := registry.Load(r.Session)
	if err != nil || !holder.Attended || holder.ContinuedIn != "" || !holder.Running() {
		return false
	}
	current, _ := registry.Current(holder.Process)
	caller, err := r.Identify()
	return err == nil && caller.Process != holder.Process && current.ID == r.Session && (!caller.Attended || r.Trigger == host.Exit)
}

// loadOrRegister loads the session's record. It writes a new one at a start or a move,
// when the agent has come back unannounced, and when no hook has written one.
func (r *request) loadOrRegister() (err error) {
	r.rec, err = registry.Load(r.Session)
	switch {
	case err != nil, r.rec.Found, r.rec.Spare && r.Trigger == host.Prompt, r.Trigger == host.Start, r.Trigger == host.Resume, r.Trigger == host.Move:
		return r.register()
	case r.cameBack():
		started := session.Event{Kind: session.Started, At: r.Events[0].At.Add(-time.Millisecond), Session: r.Session}
		r.Events, r.resumed = append([]session.Event{started.Sanitize()}, r.Events...), r.ImpliesSwitch
		return r.register()
	case r.Transcript != "" && r.Transcript != r.rec.Transcript:
		return r.followTranscript()
	}
	return nil
}

// followTranscript records that the transcript has moved, as it does with the session's directory.
func (r *request) followTranscript() error {
	r.rec.Transcript = r.Transcript
	if sender, err := r.Identify(); err == nil && sender.Process == r.rec.Process {
		r.rec.Dir, r.rec.Root = sender.Dir, workspace.Root(sender.Dir)
	}
	return registry.Register(r.rec)
}

// cameBack reports whether this prompt is the first sign that the sender is on a known session again.
func (r *request) cameBack() bool {
	if r.Trigger != host.Prompt || len(r.Events) == 0 {
		return false
	}
	if !r.ImpliesSwitch {
		return !r.rec.Running() || r.rec.ContinuedIn != "" // Another process took the session over.
	}
	sender, err := r.Identify()
	current, _ := registry.Current(sender.Process)
	return err == nil && (current.ID != r.Session || sender.Process != r.rec.Process)
}

// register records that the sender is now on this session.
func (r *request) register() (err error) {
	if r.rec, err = r.Identify(); err != nil {
		return err
	}
	r.rec.Root, r.rec.Since, r.registered = workspace.Root(r.rec.Dir), r.now, true
	if r.TerminalUnknown {
		r.rec.Terminal, r.hintDue = registry.PaneID{}, r.rec.Attended
	}
	last, _ := registry.Current(r.rec.Process)
	if last.ID != r.rec.ID {
		r.previous = last.ID
	}
	if last.Viewer != (proc.ID{}) {
		r.rec.Viewer, r.rec.Terminal, r.rec.Attended = last.Viewer, last.Terminal, last.Attended
	}
	return errors.Join(registry.Register(r.rec), r.closePrevious())
}

// closePrevious ends the session that the agent left without saying so, unless
// another agent has taken it over since.
func (r *request) closePrevious() error {
	if !r.ImpliesSwitch || r.previous == "" {
		return nil
	}
	if left, _ := registry.Load(r.previous); left.Process != r.rec.Process {
		return nil
	}
	return journal(r.previous, session.Event{Kind: session.Closed, At: r.now, Session: r.previous}.Sanitize())
}

// announceSwitch names the new session on the previous one's FIFO, in case the
// pane misses its signal.
func (r *request) announceSwitch() error {
	if r.previous == "" {
		return nil
	}
	record, err := session.Event{Kind: session.Started, At: r.now, Session: r.Session}.Sanitize().Record()
	if err != nil {
		return err
	}
	return fifo.ForSession(r.previous).Send(record)
}
