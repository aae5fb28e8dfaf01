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
	column                         int
	gap, head, leads, shown, tails int
}

// overview draws every section, folded to fit the height.
func (s scene) overview() frame {
	columns, width := 1, s.inner()
	if s.width >= wide {
		columns, width = 2, (s.inner()-columnGap)/2
	}
	header := s.header()
	inHeader := make([]int, len(header))
	var claims []claim
	for i, b := range header {
		for range b.lines {
			claims, b.rank = append(claims, claim{b.rank, across, &inHeader[i]}), rankDetail
		}
	}
	var sections []*placed
	for _, p := range panels() {
		if sec := p.build(s, width); sec.title != "" {
			sections = append(sections, &placed{section: sec, column: p.column % columns})
			claims = append(claims, sections[len(sections)-1].claims()...)
		}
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
	var body [2][]line
	var folded []section
	for _, p := range sections {
		if p.head == 0 {
			folded = append(folded, p.section)
		}
		body[p.column] = append(body[p.column], s.draw(p, width)...)
	}
	lines = append(lines, sideBySide(body[0], body[1], width+columnGap)...)
	lines = indent(1, lines...)
	if footers > 0 {
		lines = s.withFooter(lines, s.overviewHints(folded, len(sections) > 0))
	}
	return s.paint(lines)
}

func (p *placed) claims() []claim {
	title, lead := rankTitle, rankLead
	if p.title == contextTitle {
		title, lead = rankContext, rankMeter
	}
	claims := []claim{{title, p.column, &p.head}, {rankGap, p.column, &p.gap}}
	for range p.lead {
		claims, lead = append(claims, claim{lead, p.column, &p.leads}), rankLead
	}
	for i := range min(p.size, max(p.limit, p.urgent)) {
		claims = append(claims, claim{p.rowRank(i), p.column, &p.shown})
	}
	for range p.tail {
		claims = append(claims, claim{rankHistory + 1, p.column, &p.tails})
	}
	return claims
}

func (sec section) rowRank(i int) rank {
	switch {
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

func (s scene) draw(p *placed, width int) []line {
	if p.head == 0 {
		return nil
	}
	lines := append(make([]line, p.gap), s.rule(say(theme.Strong, p.title), p.summary, width))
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
		more = indent(2, say(theme.Muted, fmt.Sprintf("+%d more", p.size-count)).cut(width-2, ""))
	}
	return slices.Concat(lines, s.table(p.rows(min(p.focus, p.size-count), count), width), more, p.tail[:p.tails])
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
