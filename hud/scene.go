package hud

import (
	"strings"
	"time"

	"agent-hud/feed"
	"agent-hud/internal/config"
	"agent-hud/internal/value"
	"agent-hud/session"
	"agent-hud/theme"
)

const (
	newSessionNoticeTime = 3 * time.Second
	spinnerStep          = 125 * time.Millisecond
)

// scene is everything that a frame depends on: equal scenes give equal bytes.
type scene struct {
	feed.Snapshot
	th            *theme.Theme
	layout        config.Layout
	now           time.Time
	width, height int     // a height of 0 is unlimited
	demo          bool    // the session is a recording
	interactive   bool    // there is a keyboard, and a screen to fill
	wholeSession  bool    // Files lists the changes of all turns
	question      warning // shown until the next key
	actionError   string  // why the last key's action failed
}

// canAct reports whether keys can do something outside the pane.
func (s scene) canAct() bool { return s.interactive && !s.demo }

// frame is a drawn screen.
type frame struct {
	content string
	// until is when the frame goes out of date, or zero if it never does.
	until   time.Time
	regions []region
}

// innerWidth is the width between the gutters.
func (s scene) innerWidth() int { return max(s.width-2, 1) }

// paint styles the lines, each of which begins with its gutter.
func (s scene) paint(lines []line) (f frame) {
	if s.height > 0 {
		lines = lines[:min(len(lines), s.height)]
	}
	painted := make([]string, len(lines))
	for i, l := range lines {
		var out strings.Builder
		x := 0
		for _, part := range l.cut(s.width, "") {
			left := x
			if x += cellWidth(part.text); part.target != nil {
				f.regions = append(f.regions, region{*part.target, i, left, x})
			}
			if part.text != "" {
				out.WriteString(render(&s.th.Palette, part.role, part.text))
			}
			if part.until != nil {
				f.until = value.Earlier(f.until, *part.until)
			}
		}
		painted[i] = strings.TrimRight(out.String(), " ")
	}
	f.content = strings.Join(painted, "\n")
	return f
}

// indent moves lines right by width.
func indent(width int, lines ...line) []line {
	moved := make([]line, len(lines))
	for i, l := range lines {
		moved[i] = concat(space(width), l)
	}
	return moved
}

// justify puts left and right at the two ends of width, and cuts left if they do not fit.
func (s scene) justify(left, right line, width int) line {
	if right.width() == 0 {
		return concat(left.cut(width, s.th.Ellipsis), right)
	}
	right = right.cut(width, s.th.Ellipsis)
	room := width - right.width()
	return concat(left.cut(room-1, s.th.Ellipsis).pad(room), right)
}

// joinDotted joins as many of the parts as fit in width, with dots between.
func (s scene) joinDotted(width int, parts ...line) line {
	dot := styled(theme.Muted, " "+s.th.Dot+" ")
	for len(parts) > 1 && join(dot, parts...).width() > width {
		parts = parts[:len(parts)-1]
	}
	return join(dot, parts...).cut(width, s.th.Ellipsis)
}

func (s scene) wrap(role theme.Role, text string, width, limit int) []line {
	return wrap(role, text, width, limit, s.th.Ellipsis)
}

// figureRole returns role, or Muted while the session is idle, ended or still loading.
func (s scene) figureRole(role theme.Role) theme.Role {
	if s.Loading || s.Session.Phase == session.Idle || s.Session.Phase == session.Ended {
		return theme.Muted
	}
	return role
}

// age is the time since then. It shows seconds only while the agent works, so that an idle pane wakes at most once a
// minute.
func (s scene) age(role theme.Role, then time.Time) line {
	if s.Session.Phase == session.Active {
		return s.stopwatch(role, then)
	}
	return s.ageInMinutes(role, then)
}

// ageInMinutes is the time since then, without seconds.
func (s scene) ageInMinutes(role theme.Role, then time.Time) line {
	if s.now.Sub(then) < time.Minute {
		return styled(role, "<1m").validUntil(then.Add(time.Minute))
	}
	return s.stopwatch(role, then)
}

// stopwatch is the time since then, in seconds for the first minute.
func (s scene) stopwatch(role theme.Role, then time.Time) line {
	if then.IsZero() {
		return nil
	}
	elapsed := max(s.now.Sub(then), 0)
	text, unit := coarseDuration(elapsed)
	if unit == time.Second {
		// All counters change on the clock's second, so that one redraw serves them all.
		text, _ = coarseDuration(max(s.now.Truncate(unit).Sub(then), 0))
		return styled(role, text).validUntil(s.now.Truncate(unit).Add(unit))
	}
	return styled(role, text).validUntil(then.Add(elapsed.Truncate(unit) + unit))
}

func (s scene) spinner(role theme.Role) line {
	step := uint64(s.now.UnixMilli() / spinnerStep.Milliseconds())
	glyph := s.th.Spinner[step%uint64(len(s.th.Spinner))]
	return styled(role, glyph).validUntil(s.now.Truncate(spinnerStep).Add(spinnerStep))
}
