// Package format writes a session's figures as the pane and the status line both show them.
package format

import (
	"fmt"
	"strings"
	"time"

	"agent-hud/session"
	"agent-hud/theme"
)

// A context or a rate limit turns amber, then red, at these percentages.
const warnPercent, badPercent = 75, 90

// Tokens writes a count in at most four characters.
func Tokens(n int) string {
	value := float64(n)
	for _, unit := range []string{"", "k", "M", "B"} {
		switch {
		case value < 9.95:
			return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + unit
		case value < 999.5:
			return fmt.Sprintf("%.0f%s", value, unit)
		}
		value /= 1000
	}
	return fmt.Sprintf("%.0fT", value)
}

// Dollars writes an amount in cents, or in tenths of a cent if it would look free.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return fmt.Sprintf("$%.3f", max(usd, 0.001))
	}
	return fmt.Sprintf("$%.2f", usd)
}

// Cost writes a total, with ~ unless it is the host's own figure.
func Cost(cost session.Cost, glyphs theme.Glyphs) string {
	switch {
	case cost.USD == nil:
		return glyphs.Unknown
	case cost.Source == session.HostReported:
		return Dollars(*cost.USD)
	}
	return "~" + Dollars(*cost.USD)
}

// Amount writes a sum over sessions. It has ~ because it uses list prices, and + if it leaves out a model that has none.
func Amount(a session.Amount, glyphs theme.Glyphs) string {
	switch {
	case a.USD == nil:
		return glyphs.Unknown
	case len(a.Unpriced) > 0:
		return "~" + Dollars(*a.USD) + "+"
	}
	return "~" + Dollars(*a.USD)
}

// FullIn writes how soon the present pace would reach a limit, and says until when that text holds.
// It is empty if there is no forecast.
func FullIn(limit session.Limit, now time.Time) (text string, until time.Time) {
	if !now.Before(limit.ForecastUntil) {
		return "", time.Time{}
	}
	left, step := limit.FullAt.Sub(now), time.Minute
	switch {
	case left > 2*time.Hour:
		step = time.Hour
	case left > 15*time.Minute:
		step = 5 * time.Minute
	}
	whole := max(left-1, 0).Truncate(step) // A warning had better be early.
	if until = limit.FullAt.Add(-whole); limit.ForecastUntil.Before(until) {
		until = limit.ForecastUntil
	}
	if step == time.Hour {
		return fmt.Sprintf("full in ~%dh", whole/time.Hour), until
	}
	return fmt.Sprintf("full in ~%dm", max(whole/time.Minute, 1)), until
}

// Window writes the context's size, with ~ if it is inferred and ? if more than that is in use.
func Window(c session.Context, glyphs theme.Glyphs) string {
	switch {
	case c.Window == nil:
		return glyphs.Unknown
	case Overflows(c):
		return Tokens(*c.Window) + "?"
	case c.Inferred:
		return "~" + Tokens(*c.Window)
	}
	return Tokens(*c.Window)
}

// Overflows reports that more tokens are in use than the window holds.
func Overflows(c session.Context) bool {
	return c.Tokens != nil && c.Window != nil && *c.Tokens > *c.Window
}

// Percent writes how full the context is, with ~ if the window is inferred.
func Percent(c session.Context, glyphs theme.Glyphs) string {
	switch {
	case c.Percent == nil:
		return glyphs.Unknown
	case c.Inferred:
		return fmt.Sprintf("~%.0f%%", *c.Percent)
	}
	return fmt.Sprintf("%.0f%%", *c.Percent)
}

// PercentRole returns Warn or Bad for a percentage that is high, and normal for any other.
func PercentRole(percent *float64, normal theme.Role) theme.Role {
	switch {
	case percent != nil && *percent >= badPercent:
		return theme.Bad
	case percent != nil && *percent >= warnPercent:
		return theme.Warn
	}
	return normal
}
