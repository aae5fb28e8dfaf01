package hud

import (
	"slices"
	"strings"

	"agent-hud/session"
	"agent-hud/theme"
)

// todosShown is the most rows in the overview.
const todosShown = 3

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
