package hud

import (
	"slices"

	"agent-hud/session"
	"agent-hud/theme"
)

// A pane that is this short and this wide is drawn as a strip.
const (
	stripMaxHeight = 4
	stripMinWidth  = 50
)

func (s scene) isStrip() bool {
	return s.height > 0 && s.height <= stripMaxHeight && s.width >= stripMinWidth
}

// strip draws this agent and its context on one line. The other lines go first to the sessions that need the user.
func (s scene) strip() frame {
	width := s.innerWidth()
	var others []line
	needing := 0
	if !s.isHidden(sessionsTitle) {
		others, needing = s.stripSessions(width), s.needingYou()
	}
	urgent := min(needing, len(others))
	oneLine := func(warnings []warning) (lines []line) {
		for _, w := range warnings {
			lines = append(lines, s.warningLine(w).cut(width, s.th.Ellipsis))
		}
		return lines
	}
	lines := slices.Concat(
		[]line{s.stripStatus(needing, width)}, oneLine(s.notices()), others[:urgent],
		[]line{s.activity(width)}, oneLine(s.warnings()), others[urgent:], []line{s.stripWorkspace(width)},
	)
	return s.paint(indent(1, slices.DeleteFunc(lines, func(l line) bool { return l.width() == 0 })...))
}

// stripStatus counts the sessions that need the user only if some of them have no line.
func (s scene) stripStatus(needing, width int) line {
	var figures []line
	if needing >= s.height {
		figures = append(figures, s.sessionsSummary())
	}
	if s.Session.ID != "" && !s.isHidden(contextTitle) {
		// The bar gives way to the name.
		room := min(width-stripMinWidth-concat(figures...).width(), width/3)
		figures = append(figures, s.contextHeadline(max(room, len(" 999k/~999k 100%"))))
	}
	if s.fitsTable(width) && !s.isHidden(costTitle) {
		figures = append(figures, s.costSection(width).summary)
	}
	right := join(space(2), append(figures, s.demoBadge())...)
	return s.justify(s.statusLine(width-right.width()-2), right, width)
}

// stripSessions gives each session one line, with the reason after the name.
func (s scene) stripSessions(width int) []line {
	rows := make([]row, min(len(s.Others), s.height-1))
	column := 0
	for i := range rows {
		rows[i] = s.sessionRow(s.Others[i], narrowWidth)
		column = max(column, min(rows[i].text.width(), width/4))
	}
	for i, r := range rows {
		rows[i].text = concat(r.text.cut(column, s.th.Ellipsis).pad(column+2), r.subline)
	}
	lines := s.table(rows, width)
	for i := range lines {
		lines[i] = lines[i].withTarget(sessionsTitle, i)
	}
	return lines
}

// activity is one line on this agent: why it stopped, its last words, the call that it runs, or else its prompt.
func (s scene) activity(width int) line {
	if lines := s.outcomeLines(1); len(lines) > 0 {
		return lines[0]
	}
	calls := s.Session.Tools.Recent
	if i := slices.IndexFunc(calls, func(c session.Call) bool { return c.Outcome == session.Running }); i >= 0 {
		return s.table([]row{s.callRow(calls[i], width)}, width)[0]
	}
	return s.promptRow()
}

func (s scene) stripWorkspace(width int) line {
	var graph line
	if s.Graph.State != "" && !s.isHidden(graphTitle) {
		graph = concat(styled(theme.Muted, "graph "), styled(s.Graph.State.Role(), string(s.Graph.State)))
	}
	return s.justify(s.joinDotted(width-graph.width()-2, s.workspaceRow(), s.agentFacts(width)), graph, width)
}
