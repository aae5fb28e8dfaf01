package hud

import (
	"cmp"
	"fmt"
	"time"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

const costTitle = "Cost"

func (s scene) costSection(width int) section {
	usage, cost := s.Session.Usage, s.Session.Cost
	if usage.Total() == 0 && (cost.USD == nil || *cost.USD == 0) && len(s.limits()) == 0 {
		return section{}
	}
	total, description := styled(theme.Muted, s.th.Unknown), "A model has no known price."
	if cost.USD != nil && cost.Source == session.HostReported {
		total, description = styled(s.figureRole(theme.Strong), format.Cost(cost, s.th.Glyphs)), "The total is the agent's own figure."
	} else if cost.USD != nil {
		total, description = styled(s.figureRole(theme.Strong), format.Cost(cost, s.th.Glyphs)), "Worked out from tokens at list prices."
	}
	count := func(figure, what string) line {
		return concat(styled(s.figureRole(theme.Text), figure), styled(theme.Muted, " "+what))
	}
	counts := []line{count(format.Tokens(usage.InputSide()), "in"), count(format.Tokens(usage.Output), "out")}
	if s.Session.UsageUnknown {
		counts = []line{count(s.th.Unknown, "in"), count(s.th.Unknown, "out")}
	} else if usage.CacheRead > 0 {
		counts = append(counts, count(fmt.Sprintf("%d%%", 100*usage.CacheRead/usage.InputSide()), "cached"))
	}
	figures := append(s.limits(), s.cacheTime())
	spent := total
	if cost.USD == nil {
		spent = concat(styled(theme.Muted, "cost "), total)
	}
	return section{
		title:       costTitle,
		summary:     total,
		headline:    s.joinDotted(width, append([]line{spent}, figures...)...),
		above:       nonEmpty(s.joinDotted(width, figures...)),
		description: append([]line{s.joinDotted(width, counts...)}, s.wrap(theme.Muted, description, width, 3)...),
		size:        len(s.Session.Accounts),
		row:         func(i int) row { return s.accountRow(s.Session.Accounts[i]) },
	}
}

// limits shows each of the account's rate limits until it resets.
func (s scene) limits() (lines []line) {
	for _, limit := range s.Session.Limits {
		if limit.Resets.IsZero() || s.now.Before(limit.Resets) {
			_, role := s.percentRoles(session.Context{Percent: &limit.Percent})
			lines = append(lines, concat(styled(theme.Muted, limit.Name+" "), styled(role, fmt.Sprintf("%.0f%%", limit.Percent))).validUntil(limit.Resets))
		}
	}
	return lines
}

// cacheTime shows how long the prompt cache stays warm. After that, a request pays for the whole context again.
func (s scene) cacheTime() line {
	until := s.Session.CacheUntil
	switch left := until.Sub(s.now); {
	case until.IsZero(), s.Session.Phase == session.Ended:
		return nil
	case left <= 0:
		return styled(theme.Muted, "cache cold")
	default:
		whole := (left - 1).Truncate(time.Minute)
		return styled(theme.Muted, fmt.Sprintf("cache %dm", whole/time.Minute+1)).validUntil(until.Add(-whole))
	}
}

func (s scene) accountRow(a session.Account) row {
	price := styled(theme.Text, format.Dollars(a.Cost.USD()))
	if a.Unpriced {
		price = styled(theme.Muted, s.th.Unknown)
	}
	return row{
		key:    a.Agent + "/" + a.Purpose + "/" + a.Model,
		mark:   styled(theme.Muted, s.th.Dot),
		label:  styled(theme.Text, cmp.Or(a.Purpose, s.agentName(a.Agent), "main")),
		text:   styled(theme.Muted, format.ModelName(a.Model)),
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
