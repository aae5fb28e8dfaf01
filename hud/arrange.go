package hud

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agent-hud/internal/config"
	"agent-hud/theme"
)

const layoutTitle = "Layout"

// name is what the settings call the section with this title.
func name(title string) string { return strings.ToLower(title) }

// arrangement lists the sections themselves, for the browser.
func (s scene) arrangement() section {
	names := s.layout.All()
	return section{
		title: layoutTitle,
		about: s.flow([]string{"J K move", "f fold", "x hide", "0 reset"}, s.inner()),
		size:  len(names),
		row: func(i int) row {
			r := row{key: names[i], mark: say(theme.Good, s.th.Live), text: say(theme.Text, names[i])}
			if slices.Contains(s.layout.Hidden, names[i]) {
				r.mark, r.text, r.figure = say(theme.Muted, s.th.Skipped), say(theme.Muted, names[i]), say(theme.Muted, "hidden")
			} else if slices.Contains(s.layout.Folded, names[i]) {
				r.mark, r.figure = say(theme.Muted, s.th.Rest), say(theme.Muted, "folded")
			}
			return r
		},
	}
}

func (m *model) openLayout() tea.Cmd {
	m.help, m.cursor = false, cursor{title: layoutTitle}
	return nil
}

// arranging makes a key's action from a change to the section in hand: the one
// under the cursor in the layout, or the one that is open.
func arranging(change func(l *config.Layout, section string)) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if m.help || m.cursor.title == "" {
			return nil
		}
		section := name(m.cursor.title)
		if m.cursor.title == layoutTitle {
			section = m.layout.All()[m.cursor.index]
		}
		m.arrange(func(l *config.Layout) { change(l, section) })
		m.cursor = cursor{title: layoutTitle, index: slices.Index(m.layout.All(), section)} // where the change shows
		return nil
	}
}

func (m *model) arrange(change func(*config.Layout)) {
	change(&m.layout)
	if !m.canAct() {
		return
	}
	// Not in the background, where an earlier layout could overtake a later one.
	if err := m.control.SaveLayout(m.layout); err != nil {
		m.trouble = err.Error()
	}
}

func shift(step int) func(*config.Layout, string) {
	return func(l *config.Layout, section string) {
		order := l.All()
		from := slices.Index(order, section)
		to := min(max(from+step, 0), len(order)-1)
		order[from], order[to] = order[to], order[from]
		l.Order = order
	}
}

func fold(l *config.Layout, section string) { l.Folded = toggled(l.Folded, section) }
func hide(l *config.Layout, section string) { l.Hidden = toggled(l.Hidden, section) }
func reset(l *config.Layout, _ string)      { *l = config.Layout{} }

func toggled(names []string, name string) []string {
	if i := slices.Index(names, name); i >= 0 {
		return slices.Concat(names[:i], names[i+1:])
	}
	return append(slices.Clip(names), name)
}
