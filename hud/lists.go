package hud

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

// todosShown is the most rows in the overview.
const todosShown = 3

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

func (s scene) todosSection(int) section {
	todos := s.Session.Todos
	if len(todos) == 0 {
		return section{}
	}
	with := func(status session.TodoStatus) []int {
		return indexesWhere(todos, func(t session.Todo) bool { return t.Status == status })
	}
	started := with(session.TodoInProgress)
	open := slices.Concat(started, with(session.TodoPending))
	sec := section{
		title:       "Todos",
		summary:     s.fraction(len(todos)-len(open), len(todos)),
		size:        len(todos),
		row:         func(i int) row { return s.todoRow(todos[i]) },
		overview:    open[:min(len(open), max(len(started), todosShown))],
		urgent:      len(started),
		detailsOnly: len(open) == 0,
		isExcerpt:   true,
	}
	if sec.pending = len(sec.overview) - sec.urgent; len(open) > 0 {
		sec.focus = open[0]
	}
	return sec
}

func (s scene) todoRow(t session.Todo) row {
	r := row{key: t.ID, full: t.Text, facts: []string{strings.ReplaceAll(string(t.Status), "_", " ")}}
	switch t.Status {
	case session.TodoInProgress:
		r.mark, r.text = styled(theme.Accent, s.th.Running), styled(theme.Accent, t.Text)
	case session.TodoCompleted:
		r.mark, r.text = styled(s.figureRole(theme.Good), s.th.Done), styled(theme.Muted, t.Text)
	default:
		r.mark, r.text = styled(theme.Muted, s.th.Open), styled(theme.Text, t.Text)
	}
	return r
}

func (s scene) mcpSection(int) section {
	if len(s.MCP) == 0 {
		return section{}
	}
	servers, failed := urgentFirst(s.MCP, func(m session.Server) bool { return m.State == session.ServerFailed })
	summary := styled(theme.Muted, plural(len(servers), "server"))
	if failed > 0 {
		summary = styled(theme.Bad, fmt.Sprintf("%d failed", failed))
	}
	return section{
		title:       "MCP",
		summary:     summary,
		size:        len(servers),
		row:         func(i int) row { return s.serverRow(servers[i]) },
		urgent:      failed,
		overview:    firstIndexes(failed),
		detailsOnly: failed == 0,
	}
}

func (s scene) serverRow(m session.Server) row {
	r := row{key: m.Name, text: styled(theme.Text, m.Name), figure: styled(theme.Muted, string(m.State)), full: m.Name}
	switch m.State {
	case session.ServerFailed:
		r.mark, r.figure = styled(theme.Bad, s.th.Failed), styled(theme.Bad, string(m.State))
	case session.ServerConnected:
		r.mark = styled(s.figureRole(theme.Good), s.th.Live)
	default:
		r.mark, r.facts = styled(theme.Muted, s.th.Rest), []string{"not heard from yet"}
	}
	return r
}

func (s scene) fraction(done, all int) line {
	return concat(styled(s.figureRole(theme.Text), strconv.Itoa(done)), styled(theme.Muted, "/"+strconv.Itoa(all)+" done"))
}
