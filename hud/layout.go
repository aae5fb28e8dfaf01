package hud

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agent-hud/internal/config"
	"agent-hud/theme"
)

const layoutTitle = "Layout"

// configName is the name of a section in the settings.
func configName(title string) string { return strings.ToLower(title) }

// layoutSection lists all sections, so that the user can move, fold and hide them.
func (s scene) layoutSection() section {
	names := s.layout.All()
	return section{
		title:       layoutTitle,
		description: s.wrapFacts([]string{"J K move", "f fold", "x hide", "0 reset"}, s.innerWidth()),
		size:        len(names),
		row: func(i int) row {
			r := row{key: names[i], mark: styled(theme.Good, s.th.Live), text: styled(theme.Text, names[i])}
			if slices.Contains(s.layout.Hidden, names[i]) {
				r.mark, r.text, r.figure = styled(theme.Muted, s.th.Skipped), styled(theme.Muted, names[i]), styled(theme.Muted, "hidden")
			} else if slices.Contains(s.layout.Folded, names[i]) {
				r.mark, r.figure = styled(theme.Muted, s.th.Rest), styled(theme.Muted, "folded")
			}
			return r
		},
	}
}

func (m *model) openLayout() tea.Cmd {
	m.help, m.diff, m.cursor = false, nil, cursor{title: layoutTitle}
	return nil
}

// layoutAction makes a key's action that applies change to the selected section: the one under the cursor in the
// layout list, or else the one that is open.
func layoutAction(change func(l *config.Layout, section string)) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if m.help || m.diff != nil || m.cursor.title == "" || m.cursor.title == turnsTitle {
			return nil
		}
		section := configName(m.cursor.title)
		if m.cursor.title == layoutTitle {
			section = m.layout.All()[m.cursor.index]
		}
		m.changeLayout(func(l *config.Layout) { change(l, section) })
		m.cursor = cursor{title: layoutTitle, index: slices.Index(m.layout.All(), section)} // Show the result.
		return nil
	}
}

func (m *model) changeLayout(change func(*config.Layout)) {
	change(&m.layout)
	if !m.canAct() {
		return
	}
	// Save now: in the background an older layout could overwrite a newer one.
	if err := m.control.SaveLayout(m.layout); err != nil {
		m.actionError = err.Error()
	}
}

func moveSection(step int) func(*config.Layout, string) {
	return func(l *config.Layout, section string) {
		order := l.All()
		from := slices.Index(order, section)
		to := min(max(from+step, 0), len(order)-1)
		order[from], order[to] = order[to], order[from]
		l.Order = order
	}
}

func toggleFolded(l *config.Layout, section string) { l.Folded = toggled(l.Folded, section) }
func toggleHidden(l *config.Layout, section string) { l.Hidden = toggled(l.Hidden, section) }
func resetLayout(l *config.Layout, _ string)        { *l = config.Layout{} }

func toggled(names []string, name string) []string {
	if i := slices.Index(names, name); i >= 0 {
		return slices.Concat(names[:i], names[i+1:])
	}
	return append(slices.Clip(names), name)
}
