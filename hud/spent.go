package hud

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

// spentWidth keeps a sum near its label in a wide pane.
const spentWidth = 42

// costFigure is one part of the line of costs and limits.
type costFigure struct {
	short line
	// more follows it if there is room.
	more line
	// urgent keeps it when the line is too long.
	urgent bool
}

// fitFigures joins the figures that fit. It drops them from the right, the urgent ones last.
func (s scene) fitFigures(width int, figures []costFigure) line {
	figures = slices.Clone(figures)
	for {
		var long, short []line
		drop := -1
		for i, f := range figures {
			long, short = append(long, join(space(1), f.short, f.more)), append(short, f.short)
			if !f.urgent {
				drop = i
			}
		}
		if all := s.joinDotted(math.MaxInt, long...); all.width() <= width {
			return all
		} else if drop < 0 {
			return s.joinDotted(width, short...)
		}
		figures = slices.Delete(figures, drop, drop+1)
	}
}

// totals is nil once their day is over.
func (s scene) totals() *session.Totals {
	if s.Spent == nil || !s.now.Before(s.Spent.DayEnds) {
		return nil
	}
	return s.Spent
}

func (s scene) spentThisWeek() bool {
	t := s.totals()
	return t != nil && (t.Week.USD == nil || *t.Week.USD > 0)
}

func (s scene) amount(a session.Amount) line {
	return styled(s.figureRole(theme.Text), format.Amount(a, s.th.Glyphs)).validUntil(s.Spent.DayEnds)
}

func (s scene) today() costFigure {
	if s.totals() == nil {
		return costFigure{}
	}
	return costFigure{short: concat(styled(theme.Muted, "today "), s.amount(s.Spent.Today))}
}

// spentLines gives the day and the week of all agents, and names the models that it leaves out.
func (s scene) spentLines(width int) []line {
	t := s.totals()
	if t == nil {
		return nil
	}
	row := func(label string, a session.Amount) line {
		return s.justify(styled(theme.Muted, label), s.amount(a), min(width, spentWidth))
	}
	lines := []line{row("All agents today", t.Today), row("This week", t.Week)}
	if t.Project != nil {
		lines = append(lines, row("  in this project", *t.Project))
	}
	if len(t.Week.Unpriced) > 0 {
		lines = append(lines, s.wrap(theme.Muted, "Left out, with no price: "+strings.Join(t.Week.Unpriced, ", "), width, 3)...)
	}
	return lines
}

// limits shows each of the account's rate limits until it resets.
func (s scene) limits() (figures []costFigure) {
	for _, limit := range s.Session.Limits {
		if limit.Resets.IsZero() || s.now.Before(limit.Resets) {
			_, role := s.percentRoles(session.Context{Percent: &limit.Percent})
			f := costFigure{short: concat(styled(theme.Muted, limit.Name+" "), styled(role, fmt.Sprintf("%.0f%%", limit.Percent))).validUntil(limit.Resets)}
			soon, until := format.FullIn(limit, s.now)
			f.more, f.urgent = styled(theme.Warn, soon).validUntil(until), soon != "" || format.PercentRole(&limit.Percent, theme.Text) != theme.Text
			figures = append(figures, f)
		}
	}
	return figures
}

// forecastLines spells out when the present pace would reach a limit.
func (s scene) forecastLines(width int) (lines []line) {
	for _, limit := range s.Session.Limits {
		if soon, until := format.FullIn(limit, s.now); soon != "" {
			for _, l := range s.wrap(theme.Warn, fmt.Sprintf("At this pace the %s limit is %s, before it resets.", limit.Name, soon), width, 3) {
				lines = append(lines, l.validUntil(until))
			}
		}
	}
	return lines
}
