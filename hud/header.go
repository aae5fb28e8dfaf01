package hud

import (
	"fmt"
	"path/filepath"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

// header is what stands above the sections.
func (s scene) header() []block {
	status := s.status()
	for _, w := range s.Warnings {
		if s.now.Before(w.Until) {
			status = append(status, span{until: w.Until})
		}
	}
	blocks := []block{{[]line{status}, rankStatus}}
	if s.Session.Reason != "" {
		blocks = append(blocks, block{s.reason(), rankReason})
	} else if s.Session.Prompt != "" {
		prompt := say(theme.Muted, s.th.Prompt+" "+s.Session.Prompt)
		blocks = append(blocks, block{[]line{prompt.cut(s.inner(), s.th.Ellipsis)}, rankPrompt})
	}
	if place := s.place(); place != nil {
		blocks = append(blocks, block{[]line{place}, rankPlace})
	}
	// Before the first snapshot there is no workspace either, and nothing to say.
	if s.Session.ID == "" && s.Session.Cwd != "" {
		blocks = append(blocks, block{s.wrap(theme.Muted, "No agent has started here yet.", s.inner(), 2), rankReason})
	}
	r := rankWarning
	for _, w := range s.warnings() {
		blocks, r = append(blocks, block{s.warningLines(w), r}), rankMoreWarnings
	}
	return blocks
}

// status is the line that answers "does it need me?".
func (s scene) status() line {
	state, width := s.state(), s.inner()
	age := s.age(theme.Muted, s.Session.Since)
	if s.Reconnecting || state.width()+1+age.width() > width {
		age = nil
	}
	room := width - state.width() - 2
	beside := s.model(room - age.width() - 1)
	if until := s.SwitchedAt.Add(newSessionFor); s.now.Before(until) {
		beside, age = say(theme.Accent, "New session").expiring(until), nil
		if beside.width() > room {
			return concat(state, space(1), beside).cut(width, s.th.Ellipsis)
		}
	} else if s.Loading {
		beside = say(theme.Muted, "loading"+s.th.Ellipsis)
	}
	return s.spread(join(space(2), state, beside), age, width)
}

func (s scene) state() line {
	word := func(mark line, role theme.Role, text string) line { return concat(mark, space(1), say(role, text)) }
	if s.Reconnecting {
		return word(s.spinner(theme.Warn), theme.Warn, "Reconnecting"+s.th.Ellipsis)
	}
	switch s.Session.Phase {
	case session.Active:
		return word(say(theme.Good, s.th.Live), theme.Strong, "working")
	case session.Waiting:
		return say(theme.Alert, " "+s.th.Attention+" needs you ")
	case session.Idle:
		return say(theme.Badge, " "+s.th.Rest+" idle ")
	case session.Ended:
		return word(say(theme.Muted, s.th.Stop), theme.Strong, "ended")
	default:
		return word(say(theme.Muted, s.th.Rest), theme.Muted, "connecting"+s.th.Ellipsis)
	}
}

// fitModelName drops the brand from a name that is wider than room.
func fitModelName(id string, room int) string {
	if name := format.ModelName(id); cells(name) <= room {
		return name
	}
	return format.ShortModelName(id)
}

func (s scene) model(room int) line {
	name := fitModelName(s.Session.Model, room)
	if room < min(cells(name), 6) {
		return nil
	}
	return say(s.figure(theme.Text), name)
}

func (s scene) reason() []line {
	role := theme.Muted
	if s.Session.Phase == session.Waiting {
		role = theme.Warn
	}
	return s.wrap(role, s.Session.Reason, s.inner(), 2)
}

// place names the workspace and its git state. The longer name gives way first.
func (s scene) place() line {
	if s.Session.Cwd == "" {
		return nil
	}
	dir := say(theme.Text, filepath.Base(s.Session.Cwd))
	if s.Git == nil {
		return dir.cut(s.inner(), s.th.Ellipsis)
	}
	count := func(format string, glyph string, n int) line {
		if n == 0 {
			return nil
		}
		return say(theme.Muted, fmt.Sprintf(format, glyph, n))
	}
	dot, branch := say(theme.Muted, " "+s.th.Dot+" "), say(theme.Accent, s.Git.Branch)
	counts := concat(count(" %s%d", s.th.Ahead, s.Git.Ahead), count(" %s%d", s.th.Behind, s.Git.Behind))
	changed := count(" %s %d changed", s.th.Dot, s.Git.Changed)
	if concat(dir, dot, branch, counts, changed).width() > s.inner() {
		changed = count(" %s%d", "*", s.Git.Changed)
	}
	room := s.inner() - concat(dot, counts, changed).width()
	dir = dir.cut(max(room/2, room-branch.width()), s.th.Ellipsis)
	branch = branch.cut(room-dir.width(), s.th.Ellipsis)
	return concat(join(dot, dir, branch), counts, changed).cut(s.inner(), s.th.Ellipsis)
}

// warning is something that the person should act on.
type warning struct {
	role        theme.Role
	cause, next string
}

func (s scene) warnings() []warning {
	var warnings []warning
	if s.question != (warning{}) {
		warnings = append(warnings, s.question)
	}
	if s.trouble != "" {
		warnings = append(warnings, warning{theme.Warn, s.trouble, ""})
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
	mark, width := say(w.role, s.th.Attention+" "), s.inner()-2
	cause, next := say(w.role, w.cause), say(theme.Muted, w.next)
	if cause.width()+2+next.width() <= width {
		return []line{join(space(2), concat(mark, cause), next)}
	}
	lines := append(s.wrap(w.role, w.cause, width, 4), s.wrap(theme.Muted, w.next, width, 4)...)
	if len(lines) == 0 {
		return nil
	}
	return append([]line{concat(mark, lines[0])}, indent(2, lines[1:]...)...)
}
