package session

import (
	"cmp"
	"slices"
	"time"
)

// agentLog follows subagents by their ids.
type agentLog struct {
	agents   map[string]subagent
	roster   []string
	rosterAt time.Time
}

type subagent struct {
	kind, task, model string
	background        bool
	started           time.Time
	active            time.Time // a subagent that has ended can be sent more work
	end               latest[Outcome]
}

func (l *agentLog) apply(e Event) {
	id := e.ID
	switch e.Kind {
	case AgentDescribed, AgentStarted, AgentEnded:
	case ToolStarted:
		id = e.Agent
	case TurnEnded:
		if e.RunningAgents != nil && e.At.After(l.rosterAt) {
			l.roster, l.rosterAt = *e.RunningAgents, e.At
		}
		return
	default:
		return
	}
	if id == "" {
		return
	}
	a := l.agents[id]
	switch e.Kind {
	case AgentEnded:
		a.end.set(e.At, e.Outcome)
	case ToolStarted:
		a.started, a.active = earlier(a.started, e.At), later(a.active, e.At)
	default:
		a.started = earlier(a.started, e.At)
		a.kind, a.task, a.model = max(a.kind, e.Name), max(a.task, e.Text), max(a.model, e.Model)
		a.background = a.background || e.Background
		if e.Kind == AgentStarted {
			a.active = later(a.active, e.At)
		}
	}
	put(&l.agents, id, a)
}

func (l *agentLog) summary(life *lifecycle) []Agent {
	agents := []Agent{}
	for id, a := range l.agents {
		// An end with no start belongs to something else, such as a background command.
		if a.started.IsZero() {
			continue
		}
		sum := Agent{ID: id, Type: a.kind, Task: a.task, Model: a.model, Started: a.started}
		switch active, cutOff := later(a.started, a.active), l.cutOff(id, life); {
		case !a.end.at.Before(active) && a.end.value == Done:
			sum.Status, sum.Ended = AgentDone, a.end.at
		case !a.end.at.Before(active):
			sum.Status, sum.Ended = AgentFailed, a.end.at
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

// cutOff is the last moment that the subagent cannot have worked through.
func (l *agentLog) cutOff(id string, life *lifecycle) time.Time {
	var at time.Time
	if !slices.Contains(l.roster, id) {
		at = l.rosterAt
	}
	if !l.agents[id].background {
		at = later(at, life.interrupted)
	}
	return later(at, life.started)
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
