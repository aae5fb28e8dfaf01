package hud

import (
	"slices"
	"strconv"

	"agent-hud/theme"
)

// section is a titled list. The overview shows a part of it, and the browser all.
type section struct {
	title   string
	summary line   // shown after the title, and in the footer if the section does not fit
	above   []line // shown before the rows
	below   []line // shown after the rows
	// description is shown only in the browser.
	description []line
	// hints are its own keys in the browser.
	hints []hint

	size int
	// row is called only for the rows on screen: a list may hold thousands.
	row func(i int) row
	// key is set for a list so long that making every row to find one would be slow. It returns row(i).key.
	key func(i int) string
	// focus is the row that the browser opens at.
	focus int

	// overview lists the rows that the overview shows if it has room, the most important first. Of those, the first
	// urgent ones are running or wrong, the next pending ones are still to come or under way elsewhere, and the rest
	// are finished.
	overview        []int
	urgent, pending int
	// withSubline counts the rows of overview whose subline is shown.
	withSubline int
	// headline stands for the whole section in the overview, while no section with a title comes before it.
	headline line
	// detailsOnly keeps the section out of the overview, because all of it is finished or healthy.
	detailsOnly bool
	// isExcerpt marks a list whose summary already counts the rows left out, so the overview shows no "+n more".
	isExcerpt bool
}

// row is one item: a mark, a label, a text that takes the remaining width, and a figure at the right.
type row struct {
	key     string // lets the cursor follow the row as the list changes
	mark    line
	label   line
	text    line
	isPath  bool
	figure  line
	subline line
	// full, note and facts are shown under the row when the cursor is on it.
	full, note string
	facts      []string
}

// panel makes a section for a given width. An empty section has no title.
type panel struct {
	build  func(s scene, width int) section
	column int // in a wide pane
}

// panels lists the sections in the layout's order.
func (s scene) panels() (ordered []panel) {
	all := map[string]panel{
		"context": {scene.contextSection, 0}, "cost": {scene.costSection, 0}, "graph": {scene.graphSection, 1}, "todos": {scene.todosSection, 0},
		"tools": {scene.toolsSection, 0}, "agents": {scene.agentsSection, 1}, "files": {scene.filesSection, 1}, "mcp": {scene.mcpSection, 1},
		"sessions": {scene.sessionsSection, fullWidth},
	}
	for _, name := range s.layout.All() {
		if !s.isHidden(name) {
			ordered = append(ordered, all[name])
		}
	}
	return ordered
}

func (s scene) isHidden(title string) bool {
	return slices.Contains(s.layout.Hidden, configName(title))
}

// sections returns those that are not empty, at the pane's full width.
func (s scene) sections() (all []section) {
	for _, p := range s.panels() {
		if sec := p.build(s, s.innerWidth()); sec.title != "" {
			all = append(all, sec)
		}
	}
	return all
}

// rule draws a title and a summary with a faint line between them.
func (s scene) rule(title, summary line, width int) line {
	if summary != nil {
		summary = concat(space(1), summary)
	}
	room := width - title.width() - summary.width() - 1
	if room < 1 {
		return s.justify(title, summary, width)
	}
	return concat(title, space(1), repeat(theme.Faint, s.th.Rule, room), summary)
}

func (sec section) keyAt(i int) string {
	if sec.key != nil {
		return sec.key(i)
	}
	return sec.row(i).key
}

// rows returns count rows of the section, from first on.
func (sec section) rows(first, count int) []row {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = sec.row(first + i)
	}
	return rows
}

// table draws rows with their labels in one column.
func (s scene) table(rows []row, width int) []line {
	column := 0
	for _, r := range rows {
		// A long label does not widen the column for every row.
		if w := r.label.width(); w <= width/4 && r.text != nil {
			column = max(column, w)
		}
	}
	gap := space(2)
	if width < narrowWidth {
		gap = space(1)
	}
	lines := make([]line, len(rows))
	for i, r := range rows {
		left := concat(r.mark, space(1))
		room := width - left.width()
		if r.figure != nil {
			room -= r.figure.width() + gap.width()
		}
		if r.label != nil {
			label := r.label.cut(room, s.th.Ellipsis).pad(min(column, room))
			left, room = concat(left, label, gap), room-label.width()-gap.width()
		}
		switch {
		case room < min(r.text.width(), 4): // Too little room to show anything useful.
		case r.isPath:
			left = concat(left, r.text.cutPath(room, s.th.Ellipsis))
		default:
			left = concat(left, r.text.cut(room, s.th.Ellipsis))
		}
		lines[i] = s.justify(left.cut(width-r.figure.width()-min(len(r.figure), 1), ""), r.figure, width)
	}
	return lines
}

// urgentFirst moves the urgent items to the front, keeping their order, and counts them.
func urgentFirst[T any](items []T, isUrgent func(T) bool) ([]T, int) {
	sorted := make([]T, 0, len(items))
	for _, urgent := range []bool{true, false} {
		for _, item := range items {
			if isUrgent(item) == urgent {
				sorted = append(sorted, item)
			}
		}
	}
	return sorted, count(items, isUrgent)
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}

// firstIndexes returns 0 to n-1.
func firstIndexes(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

func indexesWhere[T any](items []T, holds func(T) bool) []int {
	return slices.DeleteFunc(firstIndexes(len(items)), func(i int) bool { return !holds(items[i]) })
}

func (s scene) fraction(done, all int) line {
	return concat(styled(s.figureRole(theme.Text), strconv.Itoa(done)), styled(theme.Muted, "/"+strconv.Itoa(all)+" done"))
}
