package hud

import (
	"fmt"
	"slices"
	"strings"

	"agent-hud/theme"
)

const (
	narrow    = 34 // under this width, rows drop their minor figures
	wide      = 80 // from this width on, sections stand in two columns
	columnGap = 4
)

// block is a text in the header. The rank is that of its first line.
type block struct {
	lines []line
	rank  rank
}

// placed is a section with the lines that it was granted.
type placed struct {
	section
	column                                 int
	width                                  int
	gap, head, leads, shown, unders, tails int
}

// overview draws every section, folded to fit the height.
func (s scene) overview() frame {
	header := s.header()
	inHeader := make([]int, len(header))
	var claims []claim
	for i, b := range header {
		for range b.lines {
			claims, b.rank = append(claims, claim{b.rank, across, &inHeader[i]}), rankDetail
		}
	}
	sections := s.placed()
	for _, p := range sections {
		claims = append(claims, p.claims()...)
	}
	var footers int
	if s.live || s.demo || s.height > 0 {
		claims = append(claims, claim{rankFooter, across, &footers})
	}
	if s.live {
		claims = append(claims, claim{rankHistory + 2, across, new(int)}) // air above the footer
	}
	grant(claims, s.height)

	var lines []line
	for i, b := range header {
		lines = append(lines, s.firstLines(b.lines, inHeader[i], s.inner())...)
	}
	var folded []section
	for _, p := range sections {
		if p.head == 0 {
			folded = append(folded, p.section)
		}
	}
	lines = append(lines, s.body(sections)...)
	lines = indent(1, lines...)
	if footers > 0 {
		lines = s.withFooter(lines, s.overviewHints(folded, len(sections) > 0))
	}
	return s.paint(lines)
}

// placed builds each section that has something to show, for its column.
func (s scene) placed() (sections []*placed) {
	for _, panel := range s.panels() {
		p := &placed{column: across, width: s.inner()}
		if s.width >= wide && panel.column != across {
			p.column, p.width = panel.column, s.columnWidth()
		}
		if p.section = panel.build(s, p.width); slices.Contains(s.layout.Folded, name(p.title)) {
			p.section = section{title: p.title, summary: p.summary}
		}
		if p.title != "" {
			sections = append(sections, p)
		}
	}
	return sections
}

func (s scene) columnWidth() int { return (s.inner() - columnGap) / 2 }

// body sets the columns side by side. A section that goes across comes before
// them if it is ordered so, and else after.
func (s scene) body(sections []*placed) []line {
	var before, after []line
	var columns [2][]line
	for _, p := range sections {
		switch {
		case p.column != across:
			columns[p.column] = append(columns[p.column], s.draw(p)...)
		case len(columns[0])+len(columns[1]) == 0:
			before = append(before, s.draw(p)...)
		default:
			after = append(after, s.draw(p)...)
		}
	}
	return slices.Concat(before, sideBySide(columns[0], columns[1], s.columnWidth()+columnGap), after)
}

func (p *placed) claims() []claim {
	title, lead := rankTitle, rankLead
	if p.title == contextTitle {
		title, lead = rankContext, rankMeter
	} else if p.title == sessionsTitle && p.urgent > 0 {
		title = rankMoreWarnings
	}
	claims := []claim{{title, p.column, &p.head}, {rankGap, p.column, &p.gap}}
	for range p.lead {
		claims, lead = append(claims, claim{lead, p.column, &p.leads}), rankLead
	}
	for i := range min(p.size, max(p.limit, p.urgent)) {
		if claims = append(claims, claim{p.rowRank(i), p.column, &p.shown}); i < p.detailed {
			claims = append(claims, claim{max(p.rowRank(i), rankMoreUrgent), p.column, &p.unders})
		}
	}
	for range p.tail {
		claims = append(claims, claim{rankHistory + 1, p.column, &p.tails})
	}
	return claims
}

func (sec section) rowRank(i int) rank {
	switch {
	case i == 0 && sec.urgent > 0 && sec.title == sessionsTitle:
		return rankMoreWarnings // It needs the person.
	case i == 0 && sec.urgent > 0:
		return rankUrgent
	case i < min(sec.urgent, 3):
		return rankMoreUrgent
	case sec.minor:
		return rankHistory + rank(i+sec.limit)
	default:
		return rankHistory + rank(i)
	}
}

func (s scene) draw(p *placed) []line {
	width := p.width
	if p.head == 0 {
		return nil
	}
	lines := append(make([]line, p.gap), s.rule(say(theme.Strong, p.title), p.summary, width).pointing(p.title, heading))
	if p.title == contextTitle {
		lines = append(lines, p.lead[:p.leads]...)
	} else {
		lines = append(lines, s.firstLines(p.lead, p.leads, width)...)
	}
	// With a row or two, the title's count has to tell what is hidden.
	var more []line
	count := p.shown
	if count < p.size && count > 2 && !p.endless {
		count--
		more = indent(2, say(theme.Muted, fmt.Sprintf("+%d more", p.size-count)).cut(width-2, "").pointing(p.title, count))
	}
	first := min(p.focus, p.size-count)
	rows := p.rows(first, count)
	for i, l := range s.table(rows, width) {
		if lines = append(lines, l.pointing(p.title, first+i)); i < p.unders && rows[i].under != nil {
			left := space(rows[i].mark.width() + 1)
			lines = append(lines, concat(left, rows[i].under).cut(width, s.th.Ellipsis).pointing(p.title, first+i))
		}
	}
	return slices.Concat(lines, more, p.tail[:p.tails])
}

// firstLines keeps count lines of a text, and marks the cut: half a command
// must not pass for a whole one.
func (s scene) firstLines(lines []line, count, width int) []line {
	if count == 0 || count >= len(lines) {
		return lines[:min(count, len(lines))]
	}
	more := say(theme.Muted, s.th.Ellipsis)
	return append(lines[:count-1:count-1], concat(lines[count-1].cut(width-more.width(), ""), more))
}

func sideBySide(left, right []line, offset int) []line {
	lines := make([]line, max(len(left), len(right)))
	copy(lines, left)
	for i, r := range right {
		lines[i] = concat(lines[i].pad(offset), r)
	}
	return lines
}

// overviewHints counts what was folded away, or else names the keys.
func (s scene) overviewHints(folded []section, browsable bool) line {
	if len(folded) == 0 && browsable {
		return s.hints(hint{"?", "help"}, hint{"tab", "details"})
	} else if len(folded) == 0 {
		return s.hints(hint{"?", "help"})
	}
	var counts line
	for i, sec := range folded {
		next := join(space(2), counts, concat(say(theme.Muted, strings.ToLower(sec.title)+" "), sec.summary))
		if next.width()+len(" +9")*min(len(folded)-1-i, 1) > s.footerRoom() {
			return join(space(1), counts, say(theme.Muted, fmt.Sprintf("+%d", len(folded)-i)))
		}
		counts = next
	}
	return counts
}
