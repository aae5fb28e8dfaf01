package hud

import (
	"cmp"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

const turnsTitle = "Turns"

// turnsSection is the timeline, newest first. It opens at a key, and has no place in the overview.
func (s scene) turnsSection() section {
	turns := s.Session.Turns
	sec := section{
		title:   turnsTitle,
		summary: styled(theme.Muted, plural(len(turns), "turn")),
		hints:   []hint{{"enter", "diff"}},
		size:    len(turns),
		row:     func(i int) row { return s.turnRow(turns[len(turns)-1-i], i == 0) },
	}
	if len(turns) == 0 {
		sec.summary, sec.hints, sec.description = nil, nil, []line{styled(theme.Muted, "No turn yet.")}
	}
	return sec
}

func (s scene) turnRow(t session.TurnRecord, isLatest bool) row {
	number, prompt := strconv.Itoa(t.N), cmp.Or(t.Prompt, "no prompt")
	r := row{key: number, label: styled(theme.Muted, number), text: styled(theme.Text, prompt), full: prompt, note: cmp.Or(t.Error, t.Reply)}
	outcome := string(t.Outcome)
	switch {
	case t.Outcome == session.Done:
		r.mark = styled(theme.Good, s.th.Done)
	case t.Outcome == session.Asked:
		r.mark = styled(theme.Muted, s.th.Question)
	case t.Outcome == session.Failed:
		r.mark = styled(theme.Bad, s.th.Failed)
	case t.Outcome == "" && isLatest && (s.Session.Phase == session.Active || s.Session.Phase == session.Waiting):
		r.mark, outcome = styled(theme.Accent, s.th.Running), "running"
	default:
		r.mark = styled(theme.Muted, s.th.Skipped)
	}
	cost := s.th.Unknown
	if t.USD != nil {
		cost = "~" + format.Dollars(*t.USD)
	}
	r.figure = s.ageInMinutes(theme.Muted, t.Began)
	r.facts = []string{outcome, withLabel("took ", elapsedText(t.Began, t.TurnEnded)), plural(t.Calls, "call"), "cost " + cost}
	if files := fileCount(t.Files); files != nil && s.innerWidth() >= narrowWidth {
		r.figure = concat(files, r.figure.padLeft(ageColumn))
	} else if t.Files != nil {
		r.facts = append(r.facts, plural(*t.Files, "file"))
	}
	return r
}

// fileCount is empty unless some file is known to have changed.
func fileCount(n *int) line {
	if n == nil || *n == 0 {
		return nil
	}
	return styled(theme.Muted, plural(*n, "file"))
}

func (m *model) openTurns() tea.Cmd {
	m.help, m.diff, m.cursor = false, nil, cursor{title: turnsTitle}
	return nil
}
