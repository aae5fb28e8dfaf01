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

// overview draws every section, folded to fit the height.
func (s scene) overview() frame {
	if s.isStrip() {
		return s.strip()
	}
	header := s.header()
	inHeader := make([]int, len(header))
	var requests []lineRequest
	for i, b := range header {
		for range b.lines {
			requests, b.rank = append(requests, lineRequest{b.rank, fullWidth, &inHeader[i]}), max(b.rank, rankDetail)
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
		requests = append(requests, lineRequest{rankFinished + 2, fullWidth, new(int)}) // a blank line above the footer
	}
	allocateLines(requests, s.height)

	var lines []line
	for i, b := range header {
		lines = append(lines, s.firstLines(b.lines, inHeader[i], s.innerWidth())...)
	}
	var folded []section
	for _, p := range sections {
		if p.titleLines+p.rowLines == 0 {
			folded = append(folded, p.section)
		}
	}
	slices.SortStableFunc(folded, func(a, b section) int { return int(a.titleRank() - b.titleRank()) })
	lines = append(lines, s.body(sections)...)
	lines = indent(1, lines...)
	if footers > 0 {
		lines = s.withFooter(lines, s.overviewHints(folded, len(sections) > 0))
	}
	return s.paint(lines)
}

// placeSections builds each section that has something to show, at the width of its column.
func (s scene) placeSections() (sections []*placedSection) {
	titled := false
	for _, panel := range s.panels() {
		p := &placedSection{column: fullWidth, width: s.innerWidth()}
		if s.width >= wideWidth && panel.column != fullWidth {
			p.column, p.width = panel.column, s.columnWidth()
		}
		if p.section = panel.build(s, p.width); p.title == "" || p.detailsOnly {
			continue
		}
		if slices.Contains(s.layout.Folded, configName(p.title)) {
			p.section = section{title: p.title, summary: p.summary}
		}
		if titled = titled || p.headline == nil; titled {
			p.headline = nil
		} else {
			p.column = fullWidth
		}
		sections = append(sections, p)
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
	if len(folded) == 0 {
		hints := []hint{{"?", "help"}}
		if s.needingYou() > 0 {
			hints = append(hints, hint{"n", "next"})
		}
		if changes := s.changes(); changes != nil && len(changes.Files) > 0 {
			hints = append(hints, hint{"d", "diff"})
		}
		if len(s.Session.Turns) > 0 {
			hints = append(hints, hint{"t", "turns"})
		}
		if browsable {
			hints = append(hints, hint{"tab", "details"})
		}
		return s.hints(hints...)
	}
	var counts line
	for i, sec := range folded {
		next := join(space(2), counts, concat(styled(theme.Muted, strings.ToLower(sec.title)+" "), sec.summary))
		if next.width()+len("  +9 more")*min(len(folded)-1-i, 1) > s.footerRoom() {
			return join(space(2), counts, styled(theme.Muted, fmt.Sprintf("+%d more", len(folded)-i)))
		}
		counts = next
	}
	return counts
}
