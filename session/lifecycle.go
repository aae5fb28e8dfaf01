package session

import (
	"cmp"
	"time"
)

// lifecycle keeps the time of the last sign of each kind. The phase follows
// from which of them is newest.
type lifecycle struct {
	started, closed time.Time
	work            time.Time      // the main thread did something
	turn            time.Time      // a turn began
	rest            time.Time      // the main thread stopped
	trouble         latest[string] // why a turn ended badly
	interrupted     time.Time
	strayed         time.Time
	reported        latest[Phase]
	reportedReason  latest[string]
	asks            map[string]ask // the last one of each thread
}

type ask struct {
	at           time.Time
	tool, reason string
}

func (l *lifecycle) apply(e Event) {
	if e.Kind == WaitStarted {
		if last := l.asks[e.Agent]; e.At.After(last.at) {
			put(&l.asks, e.Agent, ask{e.At, e.Name, e.Text})
		}
		return
	}
	if e.Agent != "" {
		return
	}
	switch e.Kind {
	case Started:
		l.started = later(l.started, e.At)
		l.rest = later(l.rest, e.At)
	case Closed:
		l.closed = later(l.closed, e.At)
		l.rest = later(l.rest, e.At)
	case Prompted, TurnStarted:
		l.turn = later(l.turn, e.At)
		l.work = later(l.work, e.At)
	case ToolStarted:
		l.work = later(l.work, e.At)
	case TurnEnded:
		l.rest = later(l.rest, e.At)
		if e.Outcome == Interrupted {
			l.interrupted = later(l.interrupted, e.At)
		}
		if e.Outcome != Done {
			l.trouble.set(e.At, cmp.Or(e.Text, string(e.Outcome)))
		}
	case SessionUnconfirmed:
		l.strayed = later(l.strayed, e.At)
	case PhaseReported:
		l.reported.set(e.At, e.Phase)
		l.reportedReason.set(e.At, e.Text)
		switch e.Phase {
		case Active:
			l.work = later(l.work, e.At)
		case Idle:
			l.rest = later(l.rest, e.At)
		}
	}
}

func (l *lifecycle) ended() bool { return !l.closed.IsZero() && !l.closed.Before(l.started) }

// unsure reports that the newest sign is of the agent being somewhere else.
func (l *lifecycle) unsure() bool { return l.strayed.After(later(l.work, l.rest)) }

func (l *lifecycle) phase(agents []Agent, tools *toolLog) (phase Phase, reason string, since time.Time) {
	if l.ended() {
		return Ended, "", l.closed
	}
	if open, ok := l.openAsk(agents, tools); ok {
		return Waiting, open.reason, open.at
	}
	if l.reported.value == Waiting && l.reported.at.After(l.rest) {
		return Waiting, l.reportedReason.value, l.reported.at
	}
	if l.work.After(l.rest) {
		if l.turn.After(l.rest) {
			return Active, "", l.turn
		}
		return Active, "", l.work
	}
	quiet := l.rest
	for _, a := range agents {
		if a.Status == AgentRunning {
			return Active, "", earlier(l.turn, a.Started)
		}
		quiet = later(quiet, a.Ended)
	}
	if quiet.IsZero() {
		return Connecting, "", quiet
	}
	if l.trouble.at.After(later(l.turn, l.started)) {
		reason = l.trouble.value
	}
	return Idle, reason, quiet
}

// openAsk finds the oldest question that nothing has answered. The answer
// itself fires no event, so any sign that its thread went on closes it.
func (l *lifecycle) openAsk(agents []Agent, tools *toolLog) (open ask, ok bool) {
	answered := later(l.started, l.interrupted)
	if l.reported.value != Waiting {
		answered = later(answered, l.reported.at)
	}
	consider := func(thread string, wentOn time.Time) {
		a := l.asks[thread]
		if a.at.After(later(answered, wentOn)) && !tools.endedSince(thread, a.tool, a.at) && (!ok || a.at.Before(open.at)) {
			open, ok = a, true
		}
	}
	consider("", l.rest)
	for _, a := range agents {
		if a.Status == AgentRunning {
			consider(a.ID, time.Time{})
		}
	}
	return open, ok
}
