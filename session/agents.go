package session

import (
	"cmp"
	"slices"
	"time"
)

// agentLog follows subagents by their ids.
type agentLog struct {
	Agents    map[string]subagent
	Running   []string
	RunningAt time.Time
}

type subagent struct {
	Type, Task, Model string
	Background        bool
	Started           time.Time
	Active            time.Time // a subagent that has ended can be sent more work
	End               latest[Outcome]
}

func (l *agentLog) apply(e Event) {
	id := e.ID
	switch e.Kind {
	case AgentDescribed, AgentStarted, AgentEnded:
	case ToolStarted:
		id = e.Agent
	case TurnEnded:
		if e.RunningAgents != nil && e.At.After(l.RunningAt) {
			l.Running, l.RunningAt = *e.RunningAgents, e.At
		}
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
	case ToolStarted:
		a.Started, a.Active = earlier(a.Started, e.At), later(a.Active, e.At)
	default:
		a.Started = earlier(a.Started, e.At)
		a.Type, a.Task, a.Model = max(a.Type, e.Name), max(a.Task, e.Text), max(a.Model, e.Model)
		a.Background = a.Background || e.Background
		if e.Kind == AgentStarted {
			a.Active = later(a.Active, e.At)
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
		switch active, cutOff := later(a.Started, a.Active), l.stoppedBy(id, life); {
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

// stoppedBy is the last moment that the subagent cannot have worked through.
func (l *agentLog) stoppedBy(id string, life *lifecycle) time.Time {
	var at time.Time
	if !slices.Contains(l.Running, id) {
		at = l.RunningAt
	}
	if !l.Agents[id].Background {
		at = later(at, life.Interrupted)
	}
	return later(at, life.Started)
}

func (a *Agent) describe(accounts []Account, calls []Call) {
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
