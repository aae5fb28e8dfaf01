package hud

import (
	"math"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"agent-hud/session"
)

// action is what a key does. The help screen lists those that have a help text.
type action struct {
	key.Binding
	do func(m *model) tea.Cmd
}

func actions() []action {
	bind := func(keyName, description string, do func(*model) tea.Cmd, keys ...string) action {
		return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(keyName, description)), do}
	}
	const far = math.MaxInt32
	return []action{
		bind("n", "most urgent", (*model).jumpToUrgent, "n"),
		bind("1-9", "go to a session", nil),
		bind("d", "diff", (*model).showDiff, "d"),
		bind("p", "diff in a pager", (*model).openPager, "p"),
		bind("e", "edit the file", (*model).openEditor, "e"),
		bind("t", "turns", (*model).openTurns, "t"),
		bind("a", "this turn, all", (*model).toggleScope, "a"),
		bind("tab", "next section", cycle(1), "tab", "right", "l"),
		bind("", "", (*model).enter, "enter"),
		bind("shift+tab", "previous one", cycle(-1), "shift+tab", "left", "h"),
		bind("j k", "down, up", move(1, 0), "j", "down"),
		bind("", "", move(-1, 0), "k", "up"),
		bind("space b", "page down, up", move(0, 1), "space", "pgdown"),
		bind("", "", move(0, -1), "b", "pgup"),
		bind("g G", "first, last", move(-far, 0), "g", "home"),
		bind("", "", move(far, 0), "G", "end"),
		bind("esc", "back", (*model).back, "esc"),
		bind("o", "arrange sections", (*model).openLayout, "o"),
		bind("", "", layoutAction(moveSection(1)), "J"),
		bind("", "", layoutAction(moveSection(-1)), "K"),
		bind("", "", layoutAction(toggleFolded), "f"),
		bind("", "", layoutAction(toggleHidden), "x"),
		bind("", "", layoutAction(resetLayout), "0"),
		bind("i", "index the code", (*model).index, "i"),
		bind("s", "sync the graph", (*model).sync, "s"),
		bind("r", "rebuild it", (*model).rebuild, "r"),
		bind("?", "this help", (*model).toggleHelp, "?"),
		bind("q", "close the pane", (*model).leave, "q"),
		bind("", "", (*model).closePane, "ctrl+c"),
	}
}

func (m *model) onKey(msg tea.KeyPressMsg) tea.Cmd {
	onConfirm := m.onConfirm
	m.question, m.onConfirm, m.actionError = warning{}, nil, ""
	if onConfirm != nil && msg.String() == "y" {
		return onConfirm
	} else if onConfirm != nil && msg.String() == "n" {
		return nil // Here it means no, not next.
	}
	if digit := strings.Index("123456789", msg.String()); digit >= 0 && len(msg.String()) == 1 {
		return m.jumpTo(func(o session.Summary) bool { return o.Key == digit+1 })
	}
	for _, a := range actions() {
		if key.Matches(msg, a.Binding) {
			return a.do(m)
		}
	}
	return nil
}

func cycle(step int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if m.help = false; m.diff != nil {
			m.cycleDiffFile(step)
		} else {
			m.cursor = m.cursor.cycle(m.sections(), step)
		}
		return nil
	}
}

func move(rows, pages int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		switch sec, open := m.openSection(); {
		case m.help:
		case m.diff != nil && pages != 0:
			m.pageDiff(pages)
		case m.diff != nil:
			m.scrollDiff(rows)
		case open:
			m.cursor = m.cursor.moveTo(sec, m.cursor.index+rows+pages*max(m.height/2, 1))
		}
		return nil
	}
}

func (m *model) enter() tea.Cmd {
	switch {
	case m.help || m.diff != nil:
	case m.cursor.title == sessionsTitle:
		return m.jump(m.cursor.index)
	case m.cursor.title == turnsTitle:
		return m.showDiff()
	case m.selectedFile() != "":
		return m.openDiff(m.selectedTurn(), m.selectedFile())
	}
	return cycle(1)(m)
}

func (m *model) back() tea.Cmd {
	switch {
	case m.help:
		m.help = false
	case m.diff != nil:
		m.diff = nil
	default:
		m.cursor = cursor{}
	}
	return nil
}

func (m *model) toggleHelp() tea.Cmd {
	m.help = !m.help
	return nil
}

// leave closes a diff, as q does in any pager, and otherwise the pane.
func (m *model) leave() tea.Cmd {
	if m.diff != nil && !m.help {
		return m.back()
	}
	return m.closePane()
}

func (m *model) closePane() tea.Cmd {
	m.quit = true
	return tea.Quit
}
