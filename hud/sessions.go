package hud

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

const (
	sessionsTitle = "Sessions"
	// jumpKeys is how many sessions get a digit key.
	jumpKeys = 9
	// The table's columns.
	stateColumn, modelColumn, percentColumn, costColumn = 15, 18, 5, 8
)

func (s scene) sessionsSection(width int) section {
	if len(s.Others) == 0 {
		return section{}
	}
	sec := section{
		title:   sessionsTitle,
		summary: styled(s.figureRole(theme.Text), strconv.Itoa(len(s.Others))),
		size:    len(s.Others),
		row:     func(i int) row { return s.sessionRow(i, width) },
		limit:   6,
	}
	for sec.urgent < len(s.Others) && s.Others[sec.urgent].Phase == session.Waiting {
		sec.urgent++
	}
	if sec.urgent > 0 {
		sec.summary = s.joinDotted(width, styled(theme.Warn, fmt.Sprintf("%d waiting", sec.urgent)), sec.summary)
	}
	if !s.fitsTable(width) {
		sec.withSubline = sec.urgent
	}
	return sec
}

// fitsTable reports whether there is room for a column for each fact.
func (scene) fitsTable(width int) bool { return width >= wideWidth-2 }

// alignedAge is an age that changes only when this session's own age does, so that other sessions cause no extra
// redraws. It may be up to a minute short.
func (s scene) alignedAge(role theme.Role, then time.Time) line {
	if s.interactive && !s.Session.Since.IsZero() {
		s.now = s.now.Add(-max(0, s.now.Sub(s.Session.Since)) % time.Minute)
	}
	age := s.ageInMinutes(role, then)
	if age == nil {
		return nil
	}
	return age.validUntil(s.now.Add((age[0].until.Sub(s.now) + time.Minute - 1).Truncate(time.Minute)))
}

// sessionRow is the row of the ith other session.
func (s scene) sessionRow(i, width int) row {
	o := s.Others[i]
	glyph, word, role := s.th.Rest, string(o.Phase), theme.Muted
	switch o.Phase {
	case session.Waiting:
		glyph, word, role = s.th.Attention, "needs you", theme.Warn
	case session.Active:
		glyph, word, role = s.th.Live, "working", theme.Text
	}
	if hasFailed(o) {
		glyph, word, role = s.th.Failed, "failed", theme.Bad
	}
	state := join(space(1), styled(role, word), s.alignedAge(role, o.Since))
	doing := styled(role, cmp.Or(o.Reason, o.Prompt))
	r := row{
		key: o.ID, mark: styled(role, glyph), label: styled(theme.Text, filepath.Base(o.Cwd)).cut(max(width/4, 8), s.th.Ellipsis), text: state, subline: doing,
		full:  cmp.Or(o.Reason, o.Prompt),
		facts: []string{o.Cwd, o.Host, format.ModelName(o.Model)},
	}
	if s.canAct() {
		r.mark = concat(styled(theme.Muted, "123456789"[min(i, jumpKeys):min(i+1, jumpKeys)]).pad(2), r.mark)
	}
	percent, cost := styled(theme.Muted, format.Percent(o.Context, s.th.Glyphs)), styled(theme.Muted, format.Cost(o.Cost, s.th.Glyphs))
	switch figures := concat(percent.padLeft(percentColumn), cost.padLeft(costColumn)); {
	case s.fitsTable(width):
		agent := styled(theme.Muted, cmp.Or(fitModelName(o.Model, modelColumn-2), o.Host)).cut(modelColumn-2, s.th.Ellipsis)
		r.text, r.figure = concat(state.pad(stateColumn), agent.pad(modelColumn), doing), figures
	case width >= 40:
		r.figure = figures[1:]
	default:
		r.facts = append(r.facts, percent.String(), cost.String())
		if o.Phase != session.Waiting {
			r.text, r.figure = styled(role, word), percent
		}
	}
	return r
}
