package hud

import (
	"fmt"
	"path/filepath"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

// header returns the blocks above the sections.
func (s scene) header() []block {
	status := s.statusRow()
	for _, w := range s.Warnings {
		if s.now.Before(w.Until) {
			status = append(status, span{until: w.Until})
		}
	}
	blocks := []block{{[]line{status}, rankStatus}}
	if s.Session.Reason != "" {
		blocks = append(blocks, block{s.reasonLines(), rankReason})
	} else if s.Session.Prompt != "" {
		prompt := styled(theme.Muted, s.th.Prompt+" "+s.Session.Prompt)
		blocks = append(blocks, block{[]line{prompt.cut(s.innerWidth(), s.th.Ellipsis)}, rankPrompt})
	}
	if place := s.workspaceRow(); place != nil {
		blocks = append(blocks, block{[]line{place}, rankWorkspace})
	}
	// Cwd is empty until the first snapshot arrives.
	if s.Session.ID == "" && s.Session.Cwd != "" {
		blocks = append(blocks, block{s.wrap(theme.Muted, "No agent has started here yet.", s.innerWidth(), 2), rankReason})
	}
	r := rankWarning
	for _, w := range s.warnings() {
		blocks, r = append(blocks, block{s.warningLines(w), r}), rankMoreWarnings
	}
	return blocks
}

// statusRow is the pane's first line: the phase, the model and the time in that phase.
func (s scene) statusRow() line {
	state, width := s.phaseBadge(), s.innerWidth()
	age := s.age(theme.Muted, s.Session.Since)
	if s.Reconnecting || state.width()+1+age.width() > width {
		age = nil
	}
	room := width - state.width() - 2
	beside := s.modelLabel(room - age.width() - 1)
	if until := s.SwitchedAt.Add(newSessionNoticeTime); s.now.Before(until) {
		beside, age = styled(theme.Accent, "New session").validUntil(until), nil
		if beside.width() > room {
			return concat(state, space(1), beside).cut(width, s.th.Ellipsis)
		}
	} else if s.Loading {
		beside = styled(theme.Muted, "loading"+s.th.Ellipsis)
	}
	return s.justify(join(space(2), state, beside), age, width)
}

func (s scene) phaseBadge() line {
	word := func(mark line, role theme.Role, text string) line { return concat(mark, space(1), styled(role, text)) }
	if s.Reconnecting {
		return word(s.spinner(theme.Warn), theme.Warn, "Reconnecting"+s.th.Ellipsis)
	}
	if hasFailed(s.Session) {
		state := string(s.Session.Phase) + " " + s.th.Dot + " failed"
		return word(styled(theme.Bad, s.th.Failed), theme.Bad, state)
	}
	switch s.Session.Phase {
	case session.Active:
		return word(styled(theme.Good, s.th.Live), theme.Strong, "working")
	case session.Waiting:
		return styled(theme.Alert, " "+s.th.Attention+" needs you ")
	case session.Idle:
		return styled(theme.Badge, " "+s.th.Rest+" idle ")
	case session.Ended:
		return word(styled(theme.Muted, s.th.Stop), theme.Strong, "ended")
	default:
		return word(styled(theme.Muted, s.th.Rest), theme.Muted, "connecting"+s.th.Ellipsis)
	}
}

// hasFailed reports that an agent stands still because its turn failed. A failure from before a resume has no Reason.
func hasFailed(s session.Summary) bool {
	return s.Outcome == session.Failed && s.Reason != "" && (s.Phase == session.Idle || s.Phase == session.Ended)
}

// fitModelName drops the brand from a name that is wider than room.
func fitModelName(id string, room int) string {
	if name := format.ModelName(id); cellWidth(name) <= room {
		return name
	}
	return format.ShortModelName(id)
}

func (s scene) modelLabel(room int) line {
	name := fitModelName(s.Session.Model, room)
	if room < min(cellWidth(name), 6) {
		return nil
	}
	return styled(s.figureRole(theme.Text), name)
}

func (s scene) reasonLines() []line {
	role := theme.Muted
	if s.Session.Phase == session.Waiting {
		role = theme.Warn
	} else if s.Session.Outcome == session.Failed {
		role = theme.Bad
	}
	return s.wrap(role, s.Session.Reason, s.innerWidth(), 2)
}

// workspaceRow shows the directory and its git state. The longer of the directory and the branch is cut first.
func (s scene) workspaceRow() line {
	if s.Session.Cwd == "" {
		return nil
	}
	dir := styled(theme.Text, filepath.Base(s.Session.Cwd))
	if s.Git == nil {
		return dir.cut(s.innerWidth(), s.th.Ellipsis)
	}
	count := func(format string, glyph string, n int) line {
		if n == 0 {
			return nil
		}
		return styled(theme.Muted, fmt.Sprintf(format, glyph, n))
	}
	dot, branch := styled(theme.Muted, " "+s.th.Dot+" "), styled(theme.Accent, s.Git.Branch)
	counts := concat(count(" %s%d", s.th.Ahead, s.Git.Ahead), count(" %s%d", s.th.Behind, s.Git.Behind))
	var changed line
	if most := s.Git.Changed + s.Git.MaybeChanged; most > 0 {
		files := fmt.Sprint(most)
		if s.Git.MaybeChanged > 0 {
			files = fmt.Sprintf("%d-%d", s.Git.Changed, most)
		}
		changed = styled(theme.Muted, " "+s.th.Dot+" "+files+" changed")
		if concat(dir, dot, branch, counts, changed).width() > s.innerWidth() {
			changed = styled(theme.Muted, " *"+files)
		}
	}
	room := s.innerWidth() - concat(dot, counts, changed).width()
	dir = dir.cut(max(room/2, room-branch.width()), s.th.Ellipsis)
	branch = branch.cut(room-dir.width(), s.th.Ellipsis)
	return concat(join(dot, dir, branch), counts, changed).cut(s.innerWidth(), s.th.Ellipsis)
}

// warning is something that the user should act on.
type warning struct {
	role        theme.Role
	cause, next string
}

func (s scene) warnings() []warning {
	var warnings []warning
	if s.question != (warning{}) {
		warnings = append(warnings, s.question)
	}
	if s.actionError != "" {
		warnings = append(warnings, warning{theme.Warn, s.actionError, ""})
	}
	warnings = append(warnings, s.graphWarnings()...)
	for _, w := range s.Warnings {
		if w.Until.IsZero() || s.now.Before(w.Until) {
			warnings = append(warnings, warning{theme.Warn, w.Cause, w.Next})
		}
	}
	return warnings
}

func (s scene) warningLines(w warning) []line {
	mark, width := styled(w.role, s.th.Attention+" "), s.innerWidth()-2
	cause, next := styled(w.role, w.cause), styled(theme.Muted, w.next)
	if cause.width()+2+next.width() <= width {
		return []line{join(space(2), concat(mark, cause), next)}
	}
	lines := append(s.wrap(w.role, w.cause, width, 4), s.wrap(theme.Muted, w.next, width, 4)...)
	if len(lines) == 0 {
		return nil
	}
	return append([]line{concat(mark, lines[0])}, indent(2, lines[1:]...)...)
}
