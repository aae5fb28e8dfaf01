package hud

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"agent-hud/cgc"
	"agent-hud/theme"
)

func (m *model) index() tea.Cmd {
	return m.ask("Index this project?", "cgc writes a .cgcignore into it", m.onGraph(Control.Index))
}

func (m *model) sync() tea.Cmd { return m.onGraph(Control.Sync) }

func (m *model) rebuild() tea.Cmd {
	if m.Graph.State == cgc.Busy {
		m.trouble = m.Graph.Cause // A lock is no damage.
		return nil
	}
	return m.ask("Rebuild the graph?", "answers are partial meanwhile", m.onGraph(Control.Rebuild))
}

// jump goes to the terminal of the ith other session.
func (m *model) jump(i int) tea.Cmd {
	if i >= len(m.Others) {
		return nil
	}
	control, id := m.control, m.Others[i].ID
	m.cursor = cursor{}
	return m.act(func() error { return control.Jump(id) })
}

// ask shows a question on the overview. Any key but y is a no.
func (m *model) ask(question, effect string, confirmed tea.Cmd) tea.Cmd {
	if confirmed != nil {
		m.question, m.confirmed, m.help, m.cursor = warning{theme.Accent, question + " y/n", effect}, confirmed, false, cursor{}
	}
	return nil
}

func (m *model) onGraph(do func(Control, string) error) tea.Cmd {
	control, root := m.control, m.Graph.Root
	return m.act(func() error { return do(control, root) })
}

// act does something in the background. The feed shows what comes of it.
func (m *model) act(do func() error) tea.Cmd {
	if !m.canAct() {
		return nil
	}
	return func() tea.Msg {
		if err := do(); err != nil {
			first, _, _ := strings.Cut(err.Error(), "\n")
			return troubleMsg(first)
		}
		return nil
	}
}
