package hud

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"agent-hud/internal/config"
)

// target is the row of a section that some text belongs to.
type target struct {
	title string
	index int // or titleIndex
}

const titleIndex = -1

// region is where a target is on screen.
type region struct {
	target
	y, left, right int
}

// withTarget makes a click anywhere on the line select the given row.
func (l line) withTarget(title string, index int) line {
	l = slices.Clone(l)
	row := &target{title, index}
	for i := range l {
		l[i].target = row
	}
	return l
}

func (f frame) at(mouse tea.Mouse) (target, bool) {
	i := slices.IndexFunc(f.regions, func(r region) bool { return r.y == mouse.Y && r.left <= mouse.X && mouse.X < r.right })
	if i < 0 {
		return target{}, false
	}
	return f.regions[i].target, true
}

// onClick folds a section by its title, goes to a session, and opens any other row.
func (m *model) onClick(mouse tea.Mouse) tea.Cmd {
	hit, ok := m.frame.at(mouse)
	switch {
	case !ok || mouse.Button != tea.MouseLeft:
	case hit.index == titleIndex && (m.cursor.title != "" || m.diff != nil):
		return m.back()
	case hit.index == titleIndex:
		m.changeLayout(func(l *config.Layout) { toggleFolded(l, configName(hit.title)) })
	case hit.title == sessionsTitle:
		return m.jump(hit.index)
	default:
		m.cursor = cursor{title: hit.title, index: hit.index, top: m.cursor.top}
	}
	return nil
}

// onWheel scrolls the open section, or opens the one under the pointer.
func (m *model) onWheel(mouse tea.Mouse) tea.Cmd {
	if hit, ok := m.frame.at(mouse); ok && m.cursor.title == "" && m.diff == nil {
		m.cursor = cursor{title: hit.title, index: max(hit.index, 0)}
		return nil
	}
	return move(map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[mouse.Button], 0)(m)
}
