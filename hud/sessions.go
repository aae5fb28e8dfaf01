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
	// sessionsShown is the most rows in the overview, unless more sessions need the user.
	sessionsShown = 9
	// The widths of a wide row's figures.
	stateColumn, modelColumn, percentColumn, costColumn, ageColumn = 11, 11, 5, 8, 5
)

func (s scene) sessionsSection(width int) section {
	if len(s.Others) == 0 {
		return section{}
	}
	needing := s.needingYou()
	return section{
		title:       sessionsTitle,
		summary:     s.sessionsSummary(),
		size:        len(s.Others),
		row:         func(i int) row { return s.sessionRow(s.Others[i], width) },
		overview:    firstIndexes(min(len(s.Others), max(needing, sessionsShown))),
		urgent:      needing,
		pending:     s.working(),
		withSubline: needing,
	}
}

// needingYou counts the other sessions that need the user. They come first in the list.
func (s scene) needingYou() int {
	return count(s.Others, func(o session.Summary) bool { return o.Attention != "" })
}

func (s scene) working() int {
	return count(s.Others, func(o session.Summary) bool { return o.Phase == session.Active })
}

func (s scene) sessionsSummary() line {
	switch needing, working := s.needingYou(), s.working(); {
	case needing == 1:
		return styled(theme.Warn, "1 needs you")
	case needing > 1:
		return styled(theme.Warn, fmt.Sprintf("%d need you", needing))
	case working > 0:
		return styled(theme.Muted, fmt.Sprintf("%d working", working))
	}
	return styled(theme.Muted, fmt.Sprintf("%d idle", len(s.Others)))
}

// sessionState is how a session's state is shown.
type sessionState struct {
	glyph, word string
	role        theme.Role
	// why is what the session wants, asked or finished, why it failed, or what it works on.
	why line
}

func (s scene) stateOf(o session.Summary) sessionState {
	switch {
	case o.Phase == session.Waiting:
		return sessionState{s.th.Attention, "needs you", theme.Warn, styled(theme.Warn, cmp.Or(o.Reason, "waits for you"))}
	case o.Attention == session.AttentionFailed:
		return sessionState{s.th.Failed, "failed", theme.Bad, styled(theme.Bad, cmp.Or(o.Error, o.Reason))}
	case o.Attention == session.AttentionAsked:
		return sessionState{s.th.Question, "asked", theme.Warn, styled(theme.Warn, o.Reply)}
	case o.Attention == session.AttentionDone:
		return sessionState{s.th.Done, "done", theme.Good, styled(theme.Muted, cmp.Or(o.Reply, "finished"))}
	case o.Phase == session.Active:
		return sessionState{s.th.Running, "working", theme.Accent, styled(theme.Muted, cmp.Or(o.Reason, o.Prompt))}
	case hasFailed(o):
		return sessionState{s.th.Failed, "failed", theme.Muted, styled(theme.Muted, o.Reason)}
	}
	return sessionState{s.th.Rest, string(o.Phase), theme.Muted, styled(theme.Muted, cmp.Or(o.Reason, o.Reply))}
}

// sessionRow is a session's digit, mark, project, name and age. Its subline says why it needs the user.
func (s scene) sessionRow(o session.Summary, width int) row {
	state, digit, nameRole := s.stateOf(o), "", theme.Text
	if o.Key > 0 {
		digit = strconv.Itoa(o.Key)
	}
	if o.Attention == "" && o.Phase != session.Active {
		nameRole = theme.Muted
	}
	r := row{
		key:     o.ID,
		mark:    concat(styled(theme.Strong, digit).pad(2), styled(state.role, state.glyph)),
		label:   styled(theme.Muted, filepath.Base(o.Cwd)).cut(min(width/4, 14), s.th.Ellipsis),
		text:    styled(nameRole, cmp.Or(o.Name, o.Prompt, "new "+o.Host+" session")),
		figure:  s.alignedAge(theme.Muted, o.Since),
		subline: state.why,
		full:    state.why.String(),
		facts:   []string{o.Name, o.Cwd, o.Host, format.ModelName(o.Model), modeName(o.Mode)},
	}
	percent, cost := format.Percent(o.Context, s.th.Glyphs), format.Cost(o.Cost, s.th.Glyphs)
	if !s.fitsTable(width) {
		r.facts = append(r.facts, "context "+percent, "cost "+cost)
		if files := finishedFiles(o); files != nil && width >= narrowWidth {
			r.figure = concat(files, r.figure.padLeft(len(" 59m")))
		} else {
			r.facts = append(r.facts, files.String())
		}
		return r
	}
	agent := styled(theme.Muted, cmp.Or(fitModelName(o.Model, modelColumn), o.Host)).cut(modelColumn, s.th.Ellipsis)
	r.figure = concat(join(space(2), finishedFiles(o), styled(state.role, state.word).pad(stateColumn)), agent.pad(modelColumn),
		styled(theme.Muted, percent).padLeft(percentColumn), styled(theme.Muted, cost).padLeft(costColumn), r.figure.padLeft(ageColumn))
	return r
}

// finishedFiles counts the files that a session's last turn changed. It is empty once the next turn has begun.
func finishedFiles(o session.Summary) line {
	if o.Phase == session.Active || o.Phase == session.Waiting {
		return nil
	}
	return fileCount(o.ChangedFiles)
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
