package session

import (
	"cmp"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// agentLog follows subagents by their ids.
type agentLog struct {
	Agents map[string]subagent
	Roster roster
}

// roster is the host's latest list of the subagents and jobs that are at work.
type roster struct {
	IDs []string
	At  time.Time
	// Complete is the time of the latest list that had no team or workflow, and so named every agent.
	Complete time.Time
}

func (r *roster) apply(e Event) {
	if e.RunningAgents == nil {
		return
	}
	if e.At.After(r.At) || e.At.Equal(r.At) && slices.Compare(*e.RunningAgents, r.IDs) > 0 {
		r.IDs, r.At = *e.RunningAgents, e.At
	}
	if !e.UnlistedAgents {
		r.Complete = value.Later(r.Complete, e.At)
	}
}

// absentAt is the time of the list, if the id is not on it.
func (r *roster) absentAt(id string) time.Time {
	if slices.Contains(r.IDs, id) {
		return time.Time{}
	}
	return r.At
}

type subagent struct {
	Type, Task, Model string
	Background        bool
	Started           time.Time
	Active            time.Time // a subagent that has ended can be sent more work
	End               latest[Outcome]
	Halted            time.Time // it was told to stop
}

func (l *agentLog) apply(e Event) {
	id := e.ID
	switch e.Kind {
	case AgentDescribed, AgentStarted, AgentEnded:
	case ToolStarted:
		id = e.Agent
	case TurnEnded:
		l.Roster.apply(e)
		return
	default:
		return
	}
	if id == "" {
		return
	}
	a := l.Agents[id]
	switch e.Kind {
	case AgentEnded:
		a.End.set(e.At, e.Outcome)
		if e.Outcome == Interrupted {
			a.Halted = value.Later(a.Halted, e.At)
		}
	case ToolStarted:
		a.Started, a.Active = value.Earlier(a.Started, e.At), value.Later(a.Active, e.At)
	default:
		a.Started = value.Earlier(a.Started, e.At)
		a.Type, a.Task, a.Model = max(a.Type, e.Name), max(a.Task, e.Text), max(a.Model, e.Model)
		a.Background = a.Background || e.Background
		if e.Kind == AgentStarted {
			a.Active = value.Later(a.Active, e.At)
		}
	}
	put(&l.Agents, id, a)
}

func (l *agentLog) summary(life *lifecycle) []Agent {
	agents := []Agent{}
	for id, a := range l.Agents {
		// An end with no start belongs to something else, such as a background command.
		if a.Started.IsZero() {
			continue
		}
		sum := Agent{ID: id, Type: a.Type, Task: a.Task, Model: a.Model, Started: a.Started}
		switch active, cutOff := value.Later(a.Started, a.Active), l.stoppedBy(id, life); {
		case l.halted(a, active):
			sum.Status, sum.Ended = AgentFailed, value.Later(active, a.End.At)
		case !a.End.At.Before(active) && a.End.Value == Done:
			sum.Status, sum.Ended = AgentDone, a.End.At
		case !a.End.At.Before(active):
			sum.Status, sum.Ended = AgentFailed, a.End.At
		case !cutOff.Before(active) || life.ended():
			sum.Status, sum.Ended = AgentFailed, active
		default:
			sum.Status = AgentRunning
		}
		agents = append(agents, sum)
	}
	slices.SortFunc(agents, func(a, b Agent) int { return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID)) })
	return agents
}

// halted reports that a subagent was told to stop while it worked. It then reports an ordinary end, in a race
// with the result of the call that stopped it. A teammate is stopped by its name, which is its type.
func (l *agentLog) halted(a subagent, active time.Time) bool {
	const race = time.Second
	at := value.Later(a.Halted, l.Agents[a.Type].Halted)
	return !at.Before(active) && (a.End.At.Before(active) || a.End.At.After(at.Add(-race)))
}

// stoppedBy is the last moment that the subagent cannot have worked through.
func (l *agentLog) stoppedBy(id string, life *lifecycle) time.Time {
	at := l.Roster.absentAt(id)
	switch {
	case l.Agents[id].Background:
	case l.Roster.At.After(l.Roster.Complete) && !at.IsZero():
		at = l.Roster.Complete // It may belong to a team or a workflow, which outlive the turn.
	default:
		at = value.Later(at, life.Interrupted)
	}
	return value.Later(at, life.Started)
}

// addActivity fills in what the subagent has used, and the tool that it is running.
func (a *Agent) addActivity(accounts []Account, calls []Call) {
	for _, account := range accounts {
		if account.Agent == a.ID {
			a.Tokens += account.Usage.Total()
			a.Model = cmp.Or(a.Model, account.Model)
		}
	}
	if i := slices.IndexFunc(calls, func(c Call) bool { return c.Agent == a.ID && c.Outcome == Running }); i >= 0 {
		a.Tool = calls[i].Name
	}
}
