package session

import (
	"time"

	"agent-hud/internal/value"
)

// lifecycle keeps the time of the last sign of each kind. The phase follows
// from which of them is newest.
type lifecycle struct {
	Started, Closed time.Time
	LastActivity    time.Time // the main thread did something
	TurnBegan       time.Time // a turn began
	Stopped         time.Time // the main thread stopped
	Rested          time.Time // it stopped, and not by being closed
	TentativeStop   time.Time // it meant to stop, unless a hook refused
	Continued       time.Time // a hook refused
	Interrupted     time.Time
	Unconfirmed     time.Time
	Dialog          time.Time // one was opened
	Reported        latest[Phase]
	ReportedReason  latest[string]
	Waits           map[string]wait // the last one of each thread
}

type wait struct {
	At           time.Time
	Tool, Reason string
}

func (l *lifecycle) apply(e Event) {
	if e.Kind == WaitStarted {
		if last := l.Waits[e.Agent]; e.At.After(last.At) {
			put(&l.Waits, e.Agent, wait{e.At, e.Name, e.Text})
		}
		return
	}
	if e.Agent != "" {
		return
	}
	switch e.Kind {
	case Started:
		l.Started = value.Later(l.Started, e.At)
		l.rest(e.At)
	case Closed:
		l.Closed = value.Later(l.Closed, e.At)
		l.Stopped = value.Later(l.Stopped, e.At)
	case Prompted, TurnStarted:
		l.TurnBegan = value.Later(l.TurnBegan, e.At)
		l.LastActivity = value.Later(l.LastActivity, e.At)
	case ToolStarted:
		l.LastActivity = value.Later(l.LastActivity, e.At)
	case TurnContinued:
		l.Continued = value.Later(l.Continued, e.At)
		l.LastActivity = value.Later(l.LastActivity, e.At)
	case TurnEnded:
		if e.Tentative {
			l.TentativeStop = value.Later(l.TentativeStop, e.At)
		} else {
			l.rest(e.At)
		}
		if e.Outcome == Interrupted {
			l.Interrupted = value.Later(l.Interrupted, e.At)
		}
	case SessionUnconfirmed:
		l.Unconfirmed = value.Later(l.Unconfirmed, e.At)
	case DialogOpened:
		l.Dialog = value.Later(l.Dialog, e.At)
	case PhaseReported:
		l.Reported.set(e.At, e.Phase)
		l.ReportedReason.set(e.At, e.Text)
		switch e.Phase {
		case Active:
			l.LastActivity = value.Later(l.LastActivity, e.At)
		case Idle:
			l.rest(e.At)
		}
	}
}

func (l *lifecycle) rest(at time.Time) {
	l.Stopped, l.Rested = value.Later(l.Stopped, at), value.Later(l.Rested, at)
}

// stopped is when the main thread last stopped. A tentative stop counts unless it was refused, or the host still
// says that it works, as it does for as long as any hook may refuse.
func (l *lifecycle) stopped() time.Time {
	// Outside a turn, the host was busy only with the command that opened the dialog.
	if l.Dialog.After(l.LastActivity) && l.LastActivity.After(l.Stopped) && !l.TurnBegan.After(l.Stopped) {
		return l.Dialog
	}
	if l.Continued.After(l.TentativeStop) || l.Reported.Value == Active && l.Reported.At.After(l.Started) {
		return l.Stopped
	}
	return value.Later(l.Stopped, l.TentativeStop)
}

// stopping reports that the last thing that the main thread did was to try to stop.
func (l *lifecycle) stopping() bool { return !l.TentativeStop.Before(l.LastActivity) }

func (l *lifecycle) inTurn() bool { return !l.ended() && l.LastActivity.After(l.stopped()) }

// heldUpByDialog reports a dialog that the host opened itself. One that the person opens during a turn is not reported until its end.
func (l *lifecycle) heldUpByDialog() bool {
	return l.inTurn() && !l.stopping() && l.Dialog.After(value.Later(l.LastActivity, l.Reported.At))
}

func (l *lifecycle) ended() bool { return !l.Closed.IsZero() && !l.Closed.Before(l.Started) }

// isUnconfirmed reports that the newest sign is of the agent being somewhere else.
func (l *lifecycle) isUnconfirmed() bool {
	return l.Unconfirmed.After(value.Later(l.LastActivity, l.stopped()))
}

func (l *lifecycle) phase(agents []Agent, tools *toolLog) (phase Phase, reason string, since time.Time) {
	if l.ended() {
		return Ended, "", l.Closed
	}
	if open, ok := l.openWait(agents, tools); ok {
		return Waiting, open.Reason, open.At
	}
	stopped := l.stopped()
	if l.heldUpByDialog() {
		return Waiting, "a dialog is open", l.Dialog
	}
	if l.Reported.Value == Waiting && l.Reported.At.After(stopped) {
		return Waiting, l.ReportedReason.Value, l.Reported.At
	}
	if l.inTurn() {
		if l.Reported.Value == Active && l.Reported.At.After(stopped) {
			reason = l.ReportedReason.Value
		}
		if l.TurnBegan.After(stopped) {
			return Active, reason, l.TurnBegan
		}
		return Active, reason, l.LastActivity
	}
	quiet := stopped
	for _, a := range agents {
		if a.Status == AgentRunning {
			return Active, "", value.Earlier(l.TurnBegan, a.Started)
		}
		quiet = value.Later(quiet, a.Ended)
	}
	if quiet.IsZero() {
		return Connecting, "", quiet
	}
	return Idle, "", quiet
}

// openWait finds the oldest question that nothing has answered. The answer
// itself fires no event, so any sign that its thread went on closes it.
func (l *lifecycle) openWait(agents []Agent, tools *toolLog) (open wait, ok bool) {
	answered := value.Later(l.Started, l.Interrupted)
	if l.Reported.Value != Waiting {
		answered = value.Later(answered, l.Reported.At)
	}
	consider := func(thread string, wentOn time.Time) {
		w := l.Waits[thread]
		if w.At.After(value.Later(answered, wentOn)) && !tools.endedSince(thread, w.Tool, w.At) && (!ok || w.At.Before(open.At)) {
			open, ok = w, true
		}
	}
	consider("", value.Later(l.Stopped, l.TentativeStop))
	for _, a := range agents {
		if a.Status == AgentRunning {
			consider(a.ID, time.Time{})
		}
	}
	return open, ok
}
