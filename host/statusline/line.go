package statusline

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"agent-hud/cgc"
	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

// line is all that our status line depends on.
type line struct {
	session session.Summary
	graph   cgc.State // empty to leave it out
	theme   *theme.Theme
	now     time.Time
	spent   *session.Totals // nil to leave it out
}

// String draws the line: "Opus 5.6 · 36% 142k/400k · $3.12 · today ~$14.20 · 5h 81% · graph clean".
func (l line) String() string {
	var parts []string
	glyphs := l.theme.Glyphs
	if model := format.ShortModelName(l.session.Model); model != "" {
		parts = append(parts, l.paint(theme.Text, model))
	}
	if c := l.session.Context; c.Tokens != nil {
		percent := l.paint(format.PercentRole(c.Percent, theme.Strong), format.Percent(c, glyphs))
		parts = append(parts, percent+" "+l.paint(theme.Muted, format.Tokens(*c.Tokens)+"/"+format.Window(c, glyphs)))
	}
	parts = append(parts, l.paint(theme.Text, format.Cost(l.session.Cost, glyphs)))
	if l.spent != nil {
		parts = append(parts, l.paint(theme.Muted, "today ")+l.paint(theme.Text, format.Amount(l.spent.Today, glyphs)))
	}
	for _, limit := range l.session.Limits {
		if limit.Resets.IsZero() || l.now.Before(limit.Resets) {
			percent := l.paint(format.PercentRole(&limit.Percent, theme.Strong), fmt.Sprintf("%.0f%%", limit.Percent))
			if soon, _ := format.FullIn(limit, l.now); soon != "" {
				percent += " " + l.paint(theme.Warn, soon)
			}
			parts = append(parts, l.paint(theme.Muted, limit.Name+" ")+percent)
		}
	}
	if l.graph != "" {
		parts = append(parts, l.paint(theme.Muted, "graph ")+l.paint(l.graph.Role(), string(l.graph)))
	}
	return strings.Join(parts, l.paint(theme.Muted, " "+glyphs.Dot+" "))
}

// paint wraps text in the escape codes of its role. No role of this line has a background.
func (l line) paint(role theme.Role, text string) string {
	text = session.StripControls(text)
	style := l.theme.Style(role, text)
	var codes []string
	if style.Bold {
		codes = append(codes, "1")
	}
	if style.Faint {
		codes = append(codes, "2")
	}
	if color := int(style.Foreground); color >= 8 {
		codes = append(codes, "38;5;"+strconv.Itoa(color))
	} else if color > 0 {
		codes = append(codes, strconv.Itoa(30+color))
	}
	if codes == nil {
		return text
	}
	return "\x1b[" + strings.Join(codes, ";") + "m" + text + "\x1b[m"
}
