package hud

import (
	"fmt"
	"slices"
	"strings"

	"agent-hud/theme"
)

const (
	narrowWidth = 34 // below this width, rows drop their minor figures
	wideWidth   = 80 // from this width on, sections are in two columns
	columnGap   = 4
)

// block is a text in the header. The rank is that of its first line.
type block struct {
	lines []line
	rank  rank
}

// placedSection is a section with its column, and the number of lines that each of its parts was given.
type placedSection struct {
	section
	column                                                           int
	width                                                            int
	gapLines, titleLines, aboveLines, rowLines, sublines, belowLines int
}

// overview draws every section, folded to fit the height.
func (s scene) overview() frame {
	header := s.header()
	inHeader := make([]int, len(header))
	var requests []lineRequest
	for i, b := range header {
		for range b.lines {
			requests, b.rank = append(requests, lineRequest{b.rank, fullWidth, &inHeader[i]}), rankDetail
		}
	}
	sections := s.placeSections()
	for _, p := range sections {
		requests = append(requests, p.requests()...)
	}
	var footers int
	if s.interactive || s.demo || s.height > 0 {
		requests = append(requests, lineRequest{rankFooter, fullWidth, &footers})
	}
	if s.interactive {
		requests = append(requests, lineRequest{rankRow + 2, fullWidth, new(int)}) // a blank line above the footer
	}
	allocateLines(requests, s.height)

	var lines []line
	for i, b := range header {
		lines = append(lines, s.firstLines(b.lines, inHeader[i], s.innerWidth())...)
	}
	var folded []section
	for _, p := range sections {
		if p.titleLines == 0 {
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

// placeSections builds each section that has something to show, at the width of its column.
func (s scene) placeSections() (sections []*placedSection) {
	for _, panel := range s.panels() {
		p := &placedSection{column: fullWidth, width: s.innerWidth()}
		if s.width >= wideWidth && panel.column != fullWidth {
			p.column, p.width = panel.column, s.columnWidth()
		}
		if p.section = panel.build(s, p.width); slices.Contains(s.layout.Folded, configName(p.title)) {
			p.section = section{title: p.title, summary: p.summary}
		}
		if p.title != "" {
			sections = append(sections, p)
		}
	}
	return sections
}

func (s scene) columnWidth() int { return (s.innerWidth() - columnGap) / 2 }

// body puts the columns side by side. A full-width section goes above them if it is ordered before them, and
// otherwise below.
func (s scene) body(sections []*placedSection) []line {
	var before, after []line
	var columns [2][]line
	for _, p := range sections {
		switch {
		case p.column != fullWidth:
			columns[p.column] = append(columns[p.column], s.drawSection(p)...)
		case len(columns[0])+len(columns[1]) == 0:
			before = append(before, s.drawSection(p)...)
		default:
			after = append(after, s.drawSection(p)...)
		}
	}
	return slices.Concat(before, sideBySide(columns[0], columns[1], s.columnWidth()+columnGap), after)
}

func (p *placedSection) requests() []lineRequest {
	titleRank, aboveRank := rankTitle, rankAbove
	if p.title == contextTitle {
		titleRank, aboveRank = rankContext, rankMeter
	} else if p.title == sessionsTitle && p.urgent > 0 {
		titleRank = rankMoreWarnings
	}
	requests := []lineRequest{{titleRank, p.column, &p.titleLines}, {rankGap, p.column, &p.gapLines}}
	for range p.above {
		requests, aboveRank = append(requests, lineRequest{aboveRank, p.column, &p.aboveLines}), rankAbove
	}
	for i := range min(p.size, max(p.limit, p.urgent)) {
		if requests = append(requests, lineRequest{p.rowRank(i), p.column, &p.rowLines}); i < p.withSubline {
			requests = append(requests, lineRequest{max(p.rowRank(i), rankMoreUrgent), p.column, &p.sublines})
		}
	}
	for range p.below {
		requests = append(requests, lineRequest{rankRow + 1, p.column, &p.belowLines})
	}
	return requests
}

func (sec section) rowRank(i int) rank {
	switch {
	case i == 0 && sec.urgent > 0 && sec.title == sessionsTitle:
		return rankMoreWarnings // A session is waiting for the user.
	case i == 0 && sec.urgent > 0:
		return rankUrgent
	case i < min(sec.urgent, 3):
		return rankMoreUrgent
	case sec.lowPriority:
		return rankRow + rank(i+sec.limit)
	default:
		return rankRow + rank(i)
	}
}

func (s scene) drawSection(p *placedSection) []line {
	width := p.width
	if p.titleLines == 0 {
		return nil
	}
	lines := append(make([]line, p.gapLines), s.rule(styled(theme.Strong, p.title), p.summary, width).withTarget(p.title, titleIndex))
	if p.title == contextTitle {
		lines = append(lines, p.above[:p.aboveLines]...)
	} else {
		lines = append(lines, s.firstLines(p.above, p.aboveLines, width)...)
	}
	// With one or two rows there is no room for "+n more", and the title's count shows what is hidden.
	var more []line
	count := p.rowLines
	if count < p.size && count > 2 && !p.isLog {
		count--
		more = indent(2, styled(theme.Muted, fmt.Sprintf("+%d more", p.size-count)).cut(width-2, "").withTarget(p.title, count))
	}
	first := min(p.focus, p.size-count)
	rows := p.rows(first, count)
	for i, l := range s.table(rows, width) {
		if lines = append(lines, l.withTarget(p.title, first+i)); i < p.sublines && rows[i].subline != nil {
			left := space(rows[i].mark.width() + 1)
			lines = append(lines, concat(left, rows[i].subline).cut(width, s.th.Ellipsis).withTarget(p.title, first+i))
		}
	}
	return slices.Concat(lines, more, p.below[:p.belowLines])
}

// firstLines keeps count lines of a text and marks the cut, so that part of a command is not mistaken for all of it.
func (s scene) firstLines(lines []line, count, width int) []line {
	if count == 0 || count >= len(lines) {
		return lines[:min(count, len(lines))]
	}
	more := styled(theme.Muted, s.th.Ellipsis)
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

// overviewHints summarises the sections that did not fit, or lists keys if all did.
func (s scene) overviewHints(folded []section, browsable bool) line {
	if len(folded) == 0 && browsable {
		return s.hints(hint{"?", "help"}, hint{"tab", "details"})
	} else if len(folded) == 0 {
		return s.hints(hint{"?", "help"})
	}
	var counts line
	for i, sec := range folded {
		next := join(space(2), counts, concat(styled(theme.Muted, strings.ToLower(sec.title)+" "), sec.summary))
		if next.width()+len(" +9")*min(len(folded)-1-i, 1) > s.footerRoom() {
			return join(space(1), counts, styled(theme.Muted, fmt.Sprintf("+%d", len(folded)-i)))
		}
		counts = next
	}
	return counts
}
