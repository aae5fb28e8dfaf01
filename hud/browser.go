package hud

import (
	"fmt"
	"slices"
	"strings"

	"agent-hud/theme"
)

// cursor is a position in a section's full list. An empty title means that the overview is shown.
type cursor struct {
	title string
	index int
	key   string
	top   int // the first row on screen
}

// find returns the section that the cursor is in. It is missing if it has become empty.
func (c cursor) find(sections []section) (section, bool) {
	i := slices.IndexFunc(sections, func(sec section) bool { return sec.title == c.title })
	if i < 0 {
		return section{}, false
	}
	return sections[i], true
}

// cycle opens the next section, or with a step of -1 the previous one.
func (c cursor) cycle(sections []section, step int) cursor {
	if len(sections) == 0 {
		return cursor{}
	}
	i := slices.IndexFunc(sections, func(sec section) bool { return sec.title == c.title })
	if i < 0 && step < 0 {
		i = 0
	}
	sec := sections[(i+step+len(sections))%len(sections)]
	return cursor{title: sec.title}.moveTo(sec, sec.focus)
}

func (c cursor) moveTo(sec section, index int) cursor {
	c.index, c.key = max(min(index, sec.size-1), 0), ""
	// On the first row the cursor has no key, so it stays on whichever row is newest.
	if c.index > 0 {
		c.key = sec.keyAt(c.index)
	}
	return c
}

// follow keeps the cursor on its row when the list has changed around it.
func (c cursor) follow(sec section) cursor {
	if c.key != "" && (c.index >= sec.size || sec.keyAt(c.index) != c.key) {
		for i := range sec.size {
			if sec.keyAt(i) == c.key {
				c.top += i - c.index
				return c.moveTo(sec, i)
			}
		}
	}
	return c.moveTo(sec, c.index)
}

// browser draws one section in full, scrolled so that the cursor shows.
func (s scene) browser(sec section, c cursor) (frame, cursor) {
	width := s.innerWidth()
	lines := []line{s.statusRow(), nil, s.rule(styled(theme.Accent, sec.title), sec.summary, width).withTarget(sec.title, titleIndex)}
	if s.height < 10 {
		lines = slices.Delete(lines, 1, 2)
	}
	room := max(s.height-len(lines)-1, 0)
	intro := slices.Concat(sec.above, sec.below, sec.description)
	if sec.size == 0 {
		lines = append(lines, intro[:min(len(intro), room)]...)
		return s.paint(s.withFooter(indent(1, lines...), s.browserHints(sec, ""))), c
	}
	if intro = intro[:min(len(intro), max(room/2-1, 0))]; len(intro) > 0 {
		lines, room = append(append(lines, intro...), nil), room-len(intro)-1
	}
	lines = indent(1, lines...)

	details := s.details(sec.row(c.index), width-2)
	details = s.firstLines(details, max(room-1, 0), width-2)
	count := min(max(room-len(details), 1), sec.size)
	c.top = max(min(c.top, c.index, sec.size-count), c.index-count+1, 0)
	for i, l := range s.table(sec.rows(c.top, count), width) {
		if l = l.withTarget(sec.title, c.top+i); c.top+i != c.index {
			lines = append(lines, indent(1, l)...)
			continue
		}
		for _, l := range append([]line{l}, indent(2, details...)...) {
			lines = append(lines, concat(styled(theme.Accent, s.th.Cursor), l))
		}
	}
	return s.paint(s.withFooter(lines, s.browserHints(sec, fmt.Sprintf("%d/%d", c.index+1, sec.size)))), c
}

func (s scene) browserHints(sec section, position string) line {
	if s.actionError != "" {
		return styled(theme.Bad, s.actionError)
	}
	hints := slices.Concat([]hint{{"esc", "back"}}, sec.hints, []hint{{"tab", "next"}})
	if position != "" {
		hints = append(hints, hint{"j/k", position})
	}
	return s.hints(hints...)
}

// details returns a row's whole text if the row cuts it, followed by its facts.
func (s scene) details(r row, width int) (lines []line) {
	// The label's column takes up to a quarter of the line.
	if r.label != nil {
		r.label = r.label.pad(s.innerWidth() / 4)
	}
	if !strings.Contains(s.table([]row{r}, s.innerWidth())[0].String(), r.full) {
		lines = s.wrap(theme.Text, r.full, width, 12)
	}
	return slices.Concat(lines, s.wrap(theme.Text, r.note, width, 6), s.wrapFacts(r.facts, width))
}

// wrapFacts lists facts on as many lines as they need, and never breaks one.
func (s scene) wrapFacts(facts []string, width int) (lines []line) {
	dot := styled(theme.Muted, " "+s.th.Dot+" ")
	for _, fact := range facts {
		next, last := styled(theme.Muted, fact).cut(width, s.th.Ellipsis), len(lines)-1
		if last >= 0 && join(dot, lines[last], next).width() <= width {
			lines[last] = join(dot, lines[last], next)
		} else if next != nil {
			lines = append(lines, next)
		}
	}
	return lines
}
