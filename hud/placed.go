package hud

import (
	"fmt"
	"slices"

	"agent-hud/theme"
)

// placedSection is a section with its column, and the number of lines that each of its parts was given.
type placedSection struct {
	section
	column                                                           int
	width                                                            int
	gapLines, titleLines, aboveLines, rowLines, sublines, belowLines int
	// wrappedLines is how many sublines may take a second line.
	wrappedLines int
	// built has the first rows of the overview, which are needed to place the section and again to draw it.
	built []row
}

func (p *placedSection) overviewRow(i int) row {
	for len(p.built) <= i {
		p.built = append(p.built, p.row(p.overview[len(p.built)]))
	}
	return p.built[i]
}

func (p *placedSection) requests() []lineRequest {
	if p.headline != nil {
		return []lineRequest{{p.titleRank(), p.column, &p.titleLines}}
	}
	requests := []lineRequest{{p.titleRank(), p.column, &p.titleLines}, {rankGap, p.column, &p.gapLines}}
	for i := range p.overview {
		rowRank, sublineRank := p.rowRanks(i)
		if requests = append(requests, lineRequest{rowRank, p.column, &p.rowLines}); i < p.withSubline {
			r := p.overviewRow(i)
			if r.subline != nil {
				requests = append(requests, lineRequest{sublineRank, p.column, &p.sublines})
			}
			if r.subline.width() > r.sublineWidth(p.width) {
				requests = append(requests, lineRequest{max(sublineRank, rankPending), p.column, &p.wrappedLines})
			}
		}
	}
	if p.titleRank() == rankFirstNeed {
		requests = append(requests[1:], requests[0]) // The row says more than the title does.
	}
	for range p.above {
		requests = append(requests, lineRequest{max(rankAbove, p.titleRank()), p.column, &p.aboveLines})
	}
	for range p.below {
		requests = append(requests, lineRequest{max(rankQuietTitle, p.titleRank()), p.column, &p.belowLines})
	}
	return requests
}

func (sec section) titleRank() rank {
	switch {
	case sec.title == contextTitle:
		return rankContext
	case sec.title == sessionsTitle && sec.urgent > 0:
		return rankFirstNeed
	case sec.urgent > 0:
		return rankTitle
	case sec.title == graphTitle:
		return rankGate
	case sec.pending > 0:
		return rankPending
	}
	return rankQuietTitle
}

// rowRanks ranks the ith row of the overview, and its subline.
func (sec section) rowRanks(i int) (row, subline rank) {
	switch needsYou := i < sec.urgent && sec.title == sessionsTitle; {
	case needsYou && i == 0:
		return rankFirstNeed, rankFirstNeed
	case needsYou:
		return rankNeed, rankNeedReason
	case i < sec.urgent && i == 0:
		return rankTitle, rankSubline
	case i < sec.urgent:
		return rankUrgent, rankSubline
	case i < sec.urgent+sec.pending:
		return rankPending, rankSubline
	}
	return rankFinished + rank(i), rankFinished + rank(i)
}

func (s scene) drawSection(p *placedSection) []line {
	width := p.width
	if p.titleLines+p.rowLines == 0 {
		return nil
	}
	if p.headline != nil {
		return []line{p.headline.withTarget(p.title, 0)}
	}
	lines := slices.Repeat([]line{nil}, p.gapLines)
	if p.titleLines > 0 {
		lines = append(lines, s.rule(styled(theme.Strong, p.title), p.summary, width).withTarget(p.title, titleIndex))
	}
	lines = append(lines, s.firstLines(p.above, p.aboveLines, width)...)
	// "+n more" takes the place of a row, so it is left out unless that row is finished.
	var more []line
	shown := p.overview[:p.rowLines]
	if last := len(shown) - 1; last >= max(2, p.urgent+p.pending) && shown[last] < p.size-1 && !p.isExcerpt {
		more = indent(2, styled(theme.Muted, fmt.Sprintf("+%d more", p.size-last)).cut(width-2, "").withTarget(p.title, shown[last]))
		shown = shown[:last]
	}
	rows := make([]row, len(shown))
	for i := range shown {
		rows[i] = p.overviewRow(i)
	}
	sublinesLeft, spare := p.sublines, p.wrappedLines
	for i, l := range s.table(rows, width) {
		rowLines := []line{l}
		if sublinesLeft > 0 && rows[i].subline != nil {
			sublinesLeft--
			sublines := s.sublines(rows[i], width, spare > 0)
			rowLines, spare = append(rowLines, sublines...), spare-max(len(sublines)-1, 0)
		}
		for _, l := range rowLines {
			lines = append(lines, l.withTarget(p.title, shown[i]))
		}
	}
	return slices.Concat(lines, more, p.below[:p.belowLines])
}
func (r row) sublineWidth(width int) int { return width - r.mark.width() - 1 }

// sublines draws a row's subline under its label, on two lines if it needs them and may wrap.
func (s scene) sublines(r row, width int, mayWrap bool) []line {
	room := r.sublineWidth(width)
	if mayWrap && r.subline.width() > room && r.subline != nil {
		return indent(width-room, s.wrap(r.subline[0].role, r.subline.String(), room, 2)...)
	}
	return indent(width-room, nonEmpty(r.subline.cut(room, s.th.Ellipsis))...)
}
