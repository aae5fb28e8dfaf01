package hud

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"agent-hud/session"
	"agent-hud/theme"
)

const (
	contextTitle = "Context"
	// The meter turns amber, then red, at these percentages.
	filling, nearlyFull = 75, 90
)

func (s scene) context(width int) section {
	c := s.Session.Context
	if s.Session.ID == "" {
		return section{}
	}
	used, window := s.th.Unknown, s.th.Unknown
	if c.Tokens != nil {
		used = tokens(*c.Tokens)
	}
	if c.Window != nil {
		window = tokens(*c.Window)
		if overflows(c) {
			window += "?"
		} else if c.Inferred {
			window = "~" + window
		}
	}
	of := " / "
	if width < len(contextTitle+" -- 999k / ~999k") {
		of = "/"
	}
	sec := section{
		title:   contextTitle,
		summary: concat(say(s.figure(theme.Text), used), say(theme.Muted, of+window)),
		lead:    []line{s.meter(c, width)},
		size:    len(c.History),
		row:     s.reply,
	}
	if c.Tokens == nil && c.Window == nil {
		sec.summary = say(theme.Muted, s.th.Unknown)
	}
	if trend := s.trend(width); trend.width() > 0 {
		sec.lead = append(sec.lead, trend)
	}
	if overflows(c) {
		sec.about = s.wrap(theme.Muted, "More is in use than this window holds, so the real one must be larger.", width, 4)
	} else if c.Inferred {
		sec.about = s.wrap(theme.Muted, "The window is inferred: the agent has not stated it.", width, 4)
	}
	return sec
}

func overflows(c session.Context) bool {
	return c.Tokens != nil && c.Window != nil && *c.Tokens > *c.Window
}

func (s scene) meter(c session.Context, width int) line {
	bar := max(width-len(" ~100%"), 0)
	if c.Percent == nil {
		return s.spread(repeat(theme.Faint, s.th.Track, bar), say(theme.Muted, s.th.Unknown), width)
	}
	percent := min(max(*c.Percent, 0), 100)
	role, figure := s.figure(theme.Accent), s.figure(theme.Strong)
	if percent >= nearlyFull {
		role, figure = theme.Bad, theme.Bad
	} else if percent >= filling {
		role, figure = theme.Warn, theme.Warn
	}
	text := fmt.Sprintf("%.0f%%", percent)
	if c.Inferred {
		text = "~" + text
	}
	filled := int(math.Round(percent / 100 * float64(bar)))
	if percent > 0 {
		filled = min(max(filled, 1), bar)
	}
	return s.spread(concat(repeat(role, s.th.Filled, filled), repeat(theme.Faint, s.th.Track, bar-filled)), say(figure, text), width)
}

// trend draws the context's size at each recent reply, against the largest.
func (s scene) trend(width int) line {
	var compactions line
	if n := s.Session.Compactions; n > 0 {
		compactions = say(theme.Muted, plural(n, "compaction"))
	}
	history := s.Session.Context.History
	room := max(width-max(compactions.width()+2, len(" ~100%")), 0) / cells(s.th.Levels[0])
	history = history[max(len(history)-room, 0):]
	var spark strings.Builder
	if len(history) > 1 {
		peak, top := max(slices.Max(history), 1), len(s.th.Levels)-1
		if window := s.Session.Context.Window; window != nil {
			peak = max(peak, *window/4) // or a nearly empty context would look full
		}
		for _, n := range history {
			spark.WriteString(s.th.Levels[(max(n, 0)*top+peak/2)/peak])
		}
	}
	return s.spread(say(theme.Muted, spark.String()), compactions, width)
}

// reply is the context's size at the ith reply, counting back from the latest.
func (s scene) reply(i int) row {
	history := s.Session.Context.History
	at := len(history) - 1 - i
	r := row{mark: say(theme.Muted, s.th.Dot), label: say(theme.Text, tokens(history[at])), text: say(theme.Muted, "latest reply")}
	if i > 0 {
		r.text = say(theme.Muted, fmt.Sprintf("%d back", i))
	}
	if at > 0 {
		if growth := history[at] - history[at-1]; growth < 0 {
			r.figure = say(theme.Good, s.th.Minus+tokens(-growth))
		} else {
			r.figure = say(theme.Muted, "+"+tokens(growth))
		}
	}
	r.facts = []string{plural(history[at], "token")}
	return r
}
