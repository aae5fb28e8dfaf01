package hud

import (
	"fmt"
	"math"
	"path/filepath"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

// minNameWidth is the least room in which a cut name still says something.
const minNameWidth = 6

// header returns the blocks above the sections.
func (s scene) header() []block {
	blocks := []block{{[]line{s.statusRow()}, rankStatus}}
	if s.Session.Prompt != s.Session.Name {
		blocks = append(blocks, block{nonEmpty(s.promptRow()), rankPrompt})
	}
	blocks = append(blocks, block{s.outcomeLines(3), rankReason})
	place, agent := s.workspaceRow(), s.agentFacts(s.innerWidth())
	if both := s.joinDotted(math.MaxInt, place, agent); both.width() <= s.innerWidth() {
		place, agent = both, nil
	}
	blocks = append(blocks, block{nonEmpty(place), rankWorkspace}, block{nonEmpty(agent), rankPrompt})
	// Cwd is empty until the first snapshot arrives.
	if s.Session.ID == "" && s.Session.Cwd != "" {
		blocks = append(blocks, block{s.wrap(theme.Muted, "No agent has started here yet.", s.innerWidth(), 2), rankReason})
	}
	for _, w := range s.notices() {
		blocks = append(blocks, block{s.warningLines(w), rankNotice})
	}
	r := rankWarning
	for _, w := range s.warnings() {
		blocks, r = append(blocks, block{s.warningLines(w), r}), rankMoreWarnings
	}
	return blocks
}

// nonEmpty lists l, unless it is empty.
func nonEmpty(l line) []line {
	if l == nil {
		return nil
	}
	return []line{l}
}

// statusRow is the pane's first line: the phase, the session's name and the time in that phase.
func (s scene) statusRow() line { return s.statusLine(s.innerWidth()) }

func (s scene) statusLine(width int) line {
	state, age := s.phaseBadge(), s.age(theme.Muted, s.Session.Since)
	if s.Reconnecting || state.width()+1+age.width() > width {
		age = nil
	}
	room := width - state.width() - 2
	var beside line
	if until := s.SwitchedAt.Add(newSessionNoticeTime); s.now.Before(until) {
		beside, age = styled(theme.Accent, "New session").validUntil(until), nil
		if beside.width() > room {
			return concat(state, space(1), beside).cut(width, s.th.Ellipsis)
		}
	} else if s.Loading {
		beside = styled(theme.Muted, "loading"+s.th.Ellipsis)
	} else if room-age.width() > minNameWidth {
		beside = styled(theme.Text, s.Session.Name)
	}
	status := s.justify(join(space(2), state, beside), age, width)
	// The frame must be drawn again when a warning lapses.
	for _, w := range s.Warnings {
		if s.now.Before(w.Until) {
			status = append(status, span{until: &w.Until})
		}
	}
	return status
}

func (s scene) promptRow() line {
	if s.Session.Prompt == "" {
		return nil
	}
	return styled(theme.Muted, s.th.Prompt+" "+s.Session.Prompt).cut(s.innerWidth(), s.th.Ellipsis)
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

// hasFailed reports that an agent has stopped because its turn failed. A failure from before a resume has no Reason.
func hasFailed(s session.Summary) bool {
	return s.Outcome == session.Failed && s.Reason != "" && (s.Phase == session.Idle || s.Phase == session.Ended)
}

// fitModelName drops the brand from a name that is wider than room.
func fitModelName(id string, room int) string {
	if name := format.ModelName(id); cellWidth(name) <= room {
		return name
	}
	name := format.ShortModelName(id)
	if cellWidth(name) <= room {
		return name
	}
	return format.WithoutBrand(name)
}

// agentFacts names the model, the permission mode and the effort.
func (s scene) agentFacts(width int) line {
	return s.joinDotted(width, styled(theme.Muted, format.ShortModelName(s.Session.Model)),
		styled(s.figureRole(theme.Text), modeName(s.Session.Mode)), styled(theme.Muted, effortName(s.Session.Effort)))
}

// outcomeLines says why the agent waits or has stopped, or else gives its last words.
func (s scene) outcomeLines(limit int) []line {
	role, text := theme.Muted, s.Session.Reason
	switch {
	case s.Session.Phase == session.Waiting:
		role = theme.Warn
	case hasFailed(s.Session):
		role = theme.Bad
	case text == "" && s.Session.Outcome == session.Asked:
		role, text = theme.Warn, s.Session.Reply
	case text == "":
		role, text = theme.Text, s.Session.Reply
	}
	return s.wrap(role, text, s.innerWidth(), limit)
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
		// The count gives way before the directory and the branch become unreadable.
		if min(dir.width()+branch.width(), 2*minNameWidth)+concat(dot, counts, changed).width() > s.innerWidth() {
			changed = nil
		}
	}
	room := s.innerWidth() - concat(dot, counts, changed).width()
	dir = dir.cut(max(room/2, room-branch.width()), s.th.Ellipsis)
	branch = branch.cut(room-dir.width(), s.th.Ellipsis)
	return concat(join(dot, dir, branch), counts, changed).cut(s.innerWidth(), s.th.Ellipsis)
}
