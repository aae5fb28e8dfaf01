package hud

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agent-hud/cgc"
	"agent-hud/session"
	"agent-hud/theme"
)

func (m *model) index() tea.Cmd {
	return m.confirm("Index this project?", "cgc writes a .cgcignore into it", m.graphCommand(Control.Index))
}

func (m *model) sync() tea.Cmd { return m.graphCommand(Control.Sync) }

func (m *model) rebuild() tea.Cmd {
	if m.Graph.State == cgc.Busy {
		m.actionError = m.Graph.Cause // A locked graph is not damaged, and cannot be rebuilt now.
		return nil
	}
	return m.confirm("Rebuild the graph?", "answers are partial meanwhile", m.graphCommand(Control.Rebuild))
}

// jump goes to the terminal of the ith other session.
func (m *model) jump(i int) tea.Cmd {
	if i < 0 || i >= len(m.Others) {
		return nil
	}
	control, id := m.control, m.Others[i].ID
	m.cursor, m.diff = cursor{}, nil
	return m.background(func() error { return control.Jump(id) })
}

// jumpTo goes to the first other session that matches.
func (m *model) jumpTo(matches func(session.Summary) bool) tea.Cmd {
	return m.jump(slices.IndexFunc(m.Others, matches))
}

func (m *model) jumpToUrgent() tea.Cmd {
	return m.jumpTo(func(o session.Summary) bool { return o.Attention != "" })
}

// confirm shows a question on the overview. Any key but y means no.
func (m *model) confirm(question, effect string, onConfirm tea.Cmd) tea.Cmd {
	if onConfirm != nil {
		m.question, m.onConfirm = warning{theme.Accent, question + " y/n", effect}, onConfirm
		m.help, m.diff, m.cursor = false, nil, cursor{}
	}
	return nil
}

func (m *model) graphCommand(do func(Control, string) error) tea.Cmd {
	control, root := m.control, m.Graph.Root
	return m.background(func() error { return do(control, root) })
}

// background runs do as a command, and shows the first line of its error. Its results arrive through the feed.
func (m *model) background(do func() error) tea.Cmd {
	if !m.canAct() {
		return nil
	}
	return func() tea.Msg { return actionResult(do()) }
}

// actionResult is the message that shows the first line of an error, if there is one.
func actionResult(err error) tea.Msg {
	if err == nil {
		return nil
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return actionErrorMsg(first)
}
