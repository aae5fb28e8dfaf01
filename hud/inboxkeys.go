package hud

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"agent-hud/session"
)

func (m *inboxModel) onKey(msg tea.KeyPressMsg) tea.Cmd {
	m.actionError = ""
	switch msg.String() {
	case "ctrl+c":
		return tea.Quit
	case "enter":
		m.stopTyping()
		return m.jump(m.selection().ID)
	case "esc":
		if !m.typing && m.filter == "" {
			return tea.Quit
		}
		m.stopTyping()
		m.input.Reset()
		m.filter = ""
		m.applyFilter()
	case "down", "ctrl+n", "tab":
		m.move(1)
	case "up", "ctrl+p", "shift+tab":
		m.move(-1)
	case "pgdown":
		m.move(m.layOut().rows)
	case "pgup":
		m.move(-m.layOut().rows)
	default:
		if !m.typing {
			return m.onCharacter(msg.String())
		}
		m.editFilter(msg)
	}
	return nil
}

// onCharacter handles the keys that go to the filter instead while it is being typed.
func (m *inboxModel) onCharacter(key string) tea.Cmd {
	switch key {
	case "q":
		return tea.Quit
	case "j":
		m.move(1)
	case "k":
		m.move(-1)
	case "g", "home":
		m.move(-len(m.Others))
	case "G", "end":
		m.move(len(m.Others))
	case "/":
		m.typing = true
		return m.input.Focus()
	case "x":
		return m.dismiss()
	default:
		if i := slices.IndexFunc(m.all, func(o session.Summary) bool { return o.Key > 0 && strconv.Itoa(o.Key) == key }); i >= 0 {
			return m.jump(m.all[i].ID)
		}
	}
	return nil
}

// onClick selects a session, or goes to the one that is already selected.
func (m *inboxModel) onClick(mouse tea.Mouse) tea.Cmd {
	hit, ok := m.frame.at(mouse)
	if !ok || mouse.Button != tea.MouseLeft {
		return nil
	}
	if m.actionError = ""; hit.index == m.selected {
		return m.jump(m.selection().ID)
	}
	m.selected = hit.index
	return nil
}

func (m *inboxModel) move(rows int) { m.selected = max(min(m.selected+rows, len(m.Others)-1), 0) }

func (m *inboxModel) stopTyping() {
	m.typing = false
	m.input.Blur()
}

// editFilter passes a key or a paste to the filter, and selects the most urgent match.
func (m *inboxModel) editFilter(msg tea.Msg) {
	if m.input, _ = m.input.Update(msg); m.input.Value() != m.filter {
		m.filter = m.input.Value()
		m.applyFilter()
		m.selected = 0
	}
}

func (m *inboxModel) jump(id string) tea.Cmd {
	if id == "" {
		return nil
	}
	opts := m.opts
	return func() tea.Msg {
		err := opts.Control.Jump(id)
		if err == nil && opts.CloseOnJump {
			return tea.Quit()
		}
		return actionResult(err)
	}
}

// dismiss marks the selected session as seen, and selects the next if that needs the user too.
func (m *inboxModel) dismiss() tea.Cmd {
	o, control := m.selection(), m.opts.Control
	if o.Attention == session.AttentionWaiting {
		m.actionError = "It waits for your answer: press enter to go there"
	}
	if !canDismiss(o) {
		return nil
	}
	if next := m.selected + 1; next < len(m.Others) && m.Others[next].Attention != "" {
		m.selected = next
	}
	return func() tea.Msg { return actionResult(control.Dismiss(o.ID)) }
}

func canDismiss(o session.Summary) bool {
	return o.Attention != "" && o.Attention != session.AttentionWaiting
}
