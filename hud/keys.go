package hud

import (
	"math"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"agent-hud/theme"
)

// action is what a key does. The help screen lists those that have a help text.
type action struct {
	key.Binding
	do func(m *model) tea.Cmd
}

func actions() []action {
	bind := func(shown, does string, do func(*model) tea.Cmd, keys ...string) action {
		return action{key.NewBinding(key.WithKeys(keys...), key.WithHelp(shown, does)), do}
	}
	const far = math.MaxInt32
	return []action{
		bind("tab", "next section", turn(1), "tab", "right", "l"),
		bind("", "", (*model).enter, "enter"),
		bind("shift+tab", "previous one", turn(-1), "shift+tab", "left", "h"),
		bind("j k", "down, up", move(1, 0), "j", "down"),
		bind("", "", move(-1, 0), "k", "up"),
		bind("space b", "page down, up", move(0, 1), "space", "pgdown"),
		bind("", "", move(0, -1), "b", "pgup"),
		bind("g G", "first, last", move(-far, 0), "g", "home"),
		bind("", "", move(far, 0), "G", "end"),
		bind("esc", "back", (*model).back, "esc"),
		bind("1-9", "go to a session", nil),
		bind("o", "arrange sections", (*model).openLayout, "o"),
		bind("", "", arranging(shift(1)), "J"),
		bind("", "", arranging(shift(-1)), "K"),
		bind("", "", arranging(fold), "f"),
		bind("", "", arranging(hide), "x"),
		bind("", "", arranging(reset), "0"),
		bind("i", "index the code", (*model).index, "i"),
		bind("s", "sync the graph", (*model).sync, "s"),
		bind("r", "rebuild it", (*model).rebuild, "r"),
		bind("?", "this help", (*model).toggleHelp, "?"),
		bind("q", "close the pane", (*model).leave, "q", "ctrl+c"),
	}
}

func (m *model) onKey(msg tea.KeyPressMsg) tea.Cmd {
	confirmed := m.confirmed
	m.question, m.confirmed, m.trouble = warning{}, nil, ""
	if confirmed != nil && msg.String() == "y" {
		return confirmed
	}
	if digit := strings.Index("123456789", msg.String()); digit >= 0 && len(msg.String()) == 1 {
		return m.jump(digit)
	}
	for _, a := range actions() {
		if key.Matches(msg, a.Binding) {
			return a.do(m)
		}
	}
	return nil
}

func turn(step int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.help, m.cursor = false, m.cursor.turn(m.sections(), step)
		return nil
	}
}

func move(rows, pages int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if sec, open := m.open(); open && !m.help {
			m.cursor = m.cursor.moveTo(sec, m.cursor.index+rows+pages*max(m.height/2, 1))
		}
		return nil
	}
}

func (m *model) enter() tea.Cmd {
	if m.cursor.title == sessionsTitle && !m.help {
		return m.jump(m.cursor.index)
	}
	return turn(1)(m)
}

func (m *model) back() tea.Cmd {
	if !m.help {
		m.cursor = cursor{}
	}
	m.help = false
	return nil
}

func (m *model) toggleHelp() tea.Cmd {
	m.help = !m.help
	return nil
}

func (m *model) leave() tea.Cmd {
	m.quit = true
	return tea.Quit
}

func (s scene) helpScreen() frame {
	const keyColumn = 11
	entry := func(name line, meaning string) line {
		return concat(name.pad(keyColumn), say(theme.Muted, meaning)).cut(s.inner(), s.th.Ellipsis)
	}
	lines := []line{s.status(), nil, s.rule(say(theme.Strong, "Keys"), nil, s.inner())}
	for _, a := range actions() {
		if help := a.Help(); help.Key != "" {
			lines = append(lines, entry(say(theme.Text, help.Key), help.Desc))
		}
	}
	lines = append(lines, nil, s.rule(say(theme.Strong, "Marks"), nil, s.inner()),
		entry(say(theme.Accent, s.th.Running), "under way"),
		entry(say(theme.Good, s.th.Done), "done"),
		entry(say(theme.Bad, s.th.Failed), "failed"),
		entry(say(theme.Text, "~12"), "an estimate"),
		entry(say(theme.Text, s.th.Unknown), "not known"),
	)
	lines = lines[:min(len(lines), max(s.height-1, 1))]
	return s.paint(s.withFooter(indent(1, lines...), s.hints(hint{"esc", "back"}, hint{"q", "quit"})))
}
