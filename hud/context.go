package hud

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

const (
	contextTitle = "Context"
	// minBarWidth is the shortest bar that can be read.
	minBarWidth = 4
	// maxTurnsShown is the largest estimate of turns left that is shown.
	maxTurnsShown = 99
)

func (s scene) contextSection(width int) section {
	c := s.Session.Context
	if s.Session.ID == "" {
		return section{}
	}
	limit := " / " + format.Window(c, s.th.Glyphs)
	if width >= len(contextTitle+" --- 999k / ~999k auto-compact") {
		limit += map[session.WindowKind]string{session.CompactionLimit: " auto-compact", session.ModelSize: " model max"}[c.Kind]
	}
	return section{
		title:       contextTitle,
		summary:     s.contextTokens(limit),
		headline:    s.contextHeadline(width),
		above:       []line{s.meter(c, nil, width)},
		description: append(nonEmpty(s.trend(width)), s.contextFacts(c, width)...),
		size:        len(c.Largest),
		row:         func(i int) row { return s.contributorRow(c.Largest[i], width) },
	}
}

// contextTokens is the tokens in use, followed by limit.
func (s scene) contextTokens(limit string) line {
	c, used := s.Session.Context, s.th.Unknown
	if c.Tokens != nil {
		used = format.Tokens(*c.Tokens)
	} else if c.Window == nil {
		return styled(theme.Muted, used)
	}
	return concat(styled(s.figureRole(theme.Text), used), styled(theme.Muted, limit))
}

// contextHeadline is the meter with the token counts beside it.
func (s scene) contextHeadline(width int) line {
	c := s.Session.Context
	if c.Tokens == nil && c.Window == nil {
		return s.meter(c, styled(theme.Muted, " context "+s.th.Unknown), width)
	}
	tokens := s.contextTokens("/" + format.Window(c, s.th.Glyphs)).padLeft(len(" 999k/999k"))
	return s.meter(c, tokens, width)
}

// percentRoles returns the roles of a meter and its figure, which warn as it fills.
func (s scene) percentRoles(c session.Context) (meter, figure theme.Role) {
	return format.PercentRole(c.Percent, s.figureRole(theme.Accent)), format.PercentRole(c.Percent, s.figureRole(theme.Strong))
}

func (s scene) contextFacts(c session.Context, width int) []line {
	text := map[session.WindowKind]string{
		session.CompactionLimit: "The window is the agent's limit for compaction, which is less than the model holds.",
		session.ModelSize:       "The window is all that the model holds.",
	}[c.Kind]
	if format.Overflows(c) {
		text = "More is in use than this window holds, so the real one must be larger."
	} else if c.Inferred {
		text += " It is inferred."
	}
	var facts []string
	if c.CompactsAt != nil && !format.Overflows(c) {
		facts = append(facts, "compacts at ~"+format.Tokens(*c.CompactsAt))
	}
	if c.PerTurn != nil {
		facts = append(facts, "grows ~"+format.Tokens(*c.PerTurn)+" a turn")
	}
	if n := s.Session.Compactions; n > 0 {
		facts = append(facts, plural(n, "compaction"))
	}
	return append(s.wrapFacts(facts, width), s.wrap(theme.Muted, text, width, 5)...)
}

// meter draws a bar, then tokens, then the percentage.
func (s scene) meter(c session.Context, tokens line, width int) line {
	role, figure := s.percentRoles(c)
	percent, figures := 0.0, tokens
	if c.Percent != nil {
		percent = min(max(*c.Percent, 0), 100)
		figures = concat(tokens, styled(figure, format.Percent(c, s.th.Glyphs)).padLeft(len(" 100%")))
	} else if tokens == nil {
		figures = styled(theme.Muted, " "+s.th.Unknown)
	}
	bar := max(width-figures.width()-1, 0)
	if bar < minBarWidth {
		bar = 0
	}
	filled := int(math.Round(percent / 100 * float64(bar)))
	if percent > 0 {
		filled = min(max(filled, 1), bar)
	}
	return s.justify(concat(repeat(role, s.th.Filled, filled), repeat(theme.Faint, s.th.Track, bar-filled)), figures, width)
}

// trend draws a sparkline of the context's size at recent replies, and how fast it grows.
func (s scene) trend(width int) line {
	var pace []line
	if c := s.Session.Context; c.TurnsLeft != nil && *c.TurnsLeft <= maxTurnsShown {
		pace = append(pace, styled(s.figureRole(theme.Text), "~"+plural(*c.TurnsLeft, "turn")+" left"))
	}
	if c := s.Session.Context; c.PerTurn != nil {
		pace = append(pace, styled(theme.Muted, "~"+format.Tokens(*c.PerTurn)+"/turn"))
	}
	if n := s.Session.Compactions; n > 0 {
		pace = append(pace, styled(theme.Muted, plural(n, "compaction")))
	}
	figures := s.joinDotted(width*2/3, pace...)
	history := s.Session.Context.History
	room := max(width-max(figures.width()+2, len(" ~100%")), 0) / cellWidth(s.th.Levels[0])
	history = history[max(len(history)-room, 0):]
	var spark strings.Builder
	if len(history) > 1 {
		peak, top := max(slices.Max(history), 1), len(s.th.Levels)-1
		if window := s.Session.Context.Window; window != nil {
			peak = max(peak, *window/4) // Otherwise a nearly empty context would look full.
		}
		for _, n := range history {
			spark.WriteString(s.th.Levels[(max(n, 0)*top+peak/2)/peak])
		}
	}
	if spark.Len() == 0 {
		return figures
	}
	return s.justify(styled(theme.Muted, spark.String()), figures, width)
}

func (s scene) contributorRow(c session.Contributor, width int) row {
	tool, _ := toolName(c.Tool)
	r := row{
		mark: styled(theme.Muted, "+"), text: styled(theme.Muted, cmp.Or(c.Text, tool)), isPath: looksLikePath(c.Text),
		figure: styled(s.figureRole(theme.Text), "~"+format.Tokens(c.Tokens)), full: c.Text, facts: []string{"estimated from the context's growth"},
	}
	if width >= narrowWidth && c.Text != "" {
		r.label = styled(theme.Muted, cmp.Or(tool, "prompt"))
	}
	return r
}
