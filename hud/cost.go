package hud

import (
	"cmp"
	"fmt"
	"time"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

func (s scene) cost(width int) section {
	usage, cost := s.Session.Usage, s.Session.Cost
	if usage.Total() == 0 && (cost.USD == nil || *cost.USD == 0) && len(s.limits()) == 0 {
		return section{}
	}
	total, about := say(theme.Muted, s.th.Unknown), "A model has no known price."
	if cost.USD != nil && cost.Source == session.HostReported {
		total, about = say(s.figure(theme.Strong), format.Cost(cost, s.th.Glyphs)), "The total is the agent's own figure."
	} else if cost.USD != nil {
		total, about = say(s.figure(theme.Strong), format.Cost(cost, s.th.Glyphs)), "Worked out from tokens at list prices."
	}
	count := func(figure, what string) line {
		return concat(say(s.figure(theme.Text), figure), say(theme.Muted, " "+what))
	}
	counts := []line{count(format.Tokens(usage.InputSide()), "in"), count(format.Tokens(usage.Output), "out")}
	if usage.CacheRead > 0 {
		counts = append(counts, count(fmt.Sprintf("%d%%", 100*usage.CacheRead/usage.InputSide()), "cached"))
	}
	lead := []line{s.dotted(width, counts...)}
	if figures := s.dotted(width, append(s.limits(), s.cache())...); figures != nil {
		lead = append(lead, figures)
	}
	return section{
		title:   "Cost",
		summary: total,
		lead:    lead,
		about:   s.wrap(theme.Muted, about, width, 3),
		size:    len(s.Session.Accounts),
		row:     func(i int) row { return s.account(s.Session.Accounts[i]) },
	}
}

// limits shows each of the account's allowances until it resets.
func (s scene) limits() (lines []line) {
	for _, limit := range s.Session.Limits {
		if limit.Resets.IsZero() || s.now.Before(limit.Resets) {
			_, role := s.fullness(session.Context{Percent: &limit.Percent})
			lines = append(lines, concat(say(theme.Muted, limit.Name+" "), say(role, fmt.Sprintf("%.0f%%", limit.Percent))).expiring(limit.Resets))
		}
	}
	return lines
}

// cache says how long a pause may last before the next request pays for the whole context again.
func (s scene) cache() line {
	until := s.Session.CacheUntil
	switch left := until.Sub(s.now); {
	case until.IsZero(), s.Session.Phase == session.Ended:
		return nil
	case left <= 0:
		return say(theme.Muted, "cache cold")
	default:
		whole := (left - 1).Truncate(time.Minute)
		return say(theme.Muted, fmt.Sprintf("cache %dm", whole/time.Minute+1)).expiring(until.Add(-whole))
	}
}

func (s scene) account(a session.Account) row {
	price := say(theme.Text, format.Dollars(a.Cost.USD()))
	if a.Unpriced {
		price = say(theme.Muted, s.th.Unknown)
	}
	return row{
		key:    a.Agent + "/" + a.Purpose + "/" + a.Model,
		mark:   say(theme.Muted, s.th.Dot),
		label:  say(theme.Text, cmp.Or(a.Purpose, s.agentName(a.Agent), "main")),
		text:   say(theme.Muted, format.ModelName(a.Model)),
		figure: price,
		full:   a.Model,
		facts: []string{
			plural(a.Requests, "request"),
			format.Tokens(a.Usage.Input) + " in",
			format.Tokens(a.Usage.Output) + " out",
			format.Tokens(a.Usage.CacheRead) + " cache read",
			format.Tokens(a.Usage.CacheWrite) + " cache write",
		},
	}
}
