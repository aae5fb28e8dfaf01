package hud

import (
	"cmp"
	"slices"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

func (s scene) agentsSection(width int) section {
	agents := slices.Clone(s.Session.Agents)
	if len(agents) == 0 {
		return section{}
	}
	slices.Reverse(agents)
	agents, running := urgentFirst(agents, func(a session.Agent) bool { return a.Status == session.AgentRunning })
	failed := indexesWhere(agents, func(a session.Agent) bool { return a.Status == session.AgentFailed })
	// A failure is news only while no later subagent has started.
	failed = slices.DeleteFunc(failed, func(i int) bool { return agents[i].ID != s.Session.Agents[len(agents)-1].ID })
	shown := append(firstIndexes(running), failed...)
	return section{
		title:       "Agents",
		summary:     s.fraction(count(agents, func(a session.Agent) bool { return a.Status == session.AgentDone }), len(agents)),
		size:        len(agents),
		row:         func(i int) row { return s.agentRow(agents[i], width) },
		overview:    shown,
		urgent:      len(shown),
		withSubline: running,
		detailsOnly: len(shown) == 0,
		isExcerpt:   true,
	}
}

func (s scene) agentRow(a session.Agent, width int) row {
	name := s.agentName(a.ID)
	r := row{key: a.ID, label: styled(theme.Text, name), text: styled(theme.Muted, a.Task), full: a.Task}
	switch a.Status {
	case session.AgentRunning:
		r.mark, r.label, r.text = styled(theme.Accent, s.th.Running), styled(theme.Accent, name), styled(theme.Text, a.Task)
		r.figure = s.age(theme.Accent, a.Started)
	case session.AgentFailed:
		r.mark, r.figure = styled(theme.Bad, s.th.Failed), styled(theme.Bad, string(a.Status))
	default:
		r.mark = styled(s.figureRole(theme.Good), s.th.Done)
		if width >= narrowWidth {
			r.figure = styled(theme.Muted, elapsedText(a.Started, a.Ended))
		}
	}
	tool, _ := toolName(a.Tool)
	var used string
	if a.Tokens > 0 {
		used = format.Tokens(a.Tokens) + " tokens"
	}
	r.subline = s.joinDotted(width-2, styled(theme.Text, tool), styled(theme.Muted, format.ShortModelName(a.Model)), styled(theme.Muted, used))
	r.facts = []string{string(a.Status), withLabel("took ", elapsedText(a.Started, a.Ended)), withLabel("in ", tool), format.ModelName(a.Model), used}
	return r
}

// agentName is empty for the main thread.
func (s scene) agentName(id string) string {
	if id == "" {
		return ""
	}
	var name string
	if i := slices.IndexFunc(s.Session.Agents, func(a session.Agent) bool { return a.ID == id }); i >= 0 {
		name = s.Session.Agents[i].Type
	}
	return cmp.Or(name, "subagent")
}
