package hud

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-hud/theme"
)

const (
	narrow    = 34 // under this width, rows drop their minor figures
	wide      = 80 // from this width on, sections stand in two columns
	columnGap = 4
)

// rank orders lines by how much they are needed. A short pane keeps the lowest.
type rank int

const (
	rankStatus rank = iota
	rankContext
	rankReason
	rankWarning
	rankFooter
	rankMeter
	rankPlace
	rankMoreWarnings
	rankTitle
	rankUrgent // a section's first urgent row
	rankDetail
	rankLead
	rankMoreUrgent
	rankGap
	rankPrompt
	rankHistory // plus the row's number, so that sections grow in turn
)

type ranked struct {
	line line
	rank rank
}

func ranking(lines []line, first, rest rank) (out []ranked) {
	for _, l := range lines {
		out, first = append(out, ranked{l, first}), rest
	}
	return out
}

// claim asks for one line of the screen.
type claim struct {
	rank    rank
	column  int // or across
	granted *int
}

const across = -1

// placed is a section with the lines that it was granted.
type placed struct {
	section
	column                  int
	gap, head, leads, shown int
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
	for i, h := range header {
		claims = append(claims, claim{h.rank, across, &inHeader[i]})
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
	grant(claims, s.height)

	var lines []line
	for i, h := range header {
		if inHeader[i] > 0 {
			lines = append(lines, h.line)
		}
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
		r := rankHistory + rank(i)
		if i == 0 && p.urgent > 0 {
			r = rankUrgent
		} else if i < min(p.urgent, 3) {
			r = rankMoreUrgent
		}
		claims = append(claims, claim{r, p.column, &p.shown})
	}
	return claims
}

// grant gives out height by rank. The gaps between sections come all or none.
func grant(claims []claim, height int) {
	byRank := map[rank][]claim{}
	for _, c := range claims {
		byRank[c.rank] = append(byRank[c.rank], c)
	}
	var used [2]int
	take := func(claims ...claim) {
		next := used
		for _, c := range claims {
			for column := range next {
				if c.column == column || c.column == across {
					next[column]++
				}
			}
		}
		if height > 0 && max(next[0], next[1]) > height {
			return
		}
		used = next
		for _, c := range claims {
			*c.granted++
		}
	}
	for _, r := range slices.Sorted(maps.Keys(byRank)) {
		if r == rankGap {
			take(byRank[r]...)
			continue
		}
		for _, c := range byRank[r] {
			take(c)
		}
	}
}

func (s scene) draw(p *placed, width int) []line {
	if p.head == 0 {
		return nil
	}
	lines := append(make([]line, p.gap), s.rule(say(theme.Strong, p.title), p.summary, width))
	lines = append(lines, p.lead[:p.leads]...)
	// With a row or two, the title's count has to tell what is hidden.
	var more []line
	count := p.shown
	if count < p.size && count > 2 {
		count--
		more = indent(2, say(theme.Muted, fmt.Sprintf("+%d more", p.size-count)).cut(width-2, ""))
	}
	return slices.Concat(lines, s.table(p.rows(min(p.focus, p.size-count), count), width), more)
}

func sideBySide(left, right []line, offset int) []line {
	lines := append(left, make([]line, max(len(right)-len(left), 0))...)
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
