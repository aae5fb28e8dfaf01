package hud

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

const costTitle = "Cost"

func (s scene) costSection(width int) section {
	usage, cost := s.Session.Usage, s.Session.Cost
	if usage.Total() == 0 && (cost.USD == nil || *cost.USD == 0) && len(s.limits()) == 0 && !s.spentThisWeek() {
		return section{}
	}
	total, description := styled(theme.Muted, s.th.Unknown), "A model has no known price."
	if cost.USD != nil {
		total, description = styled(s.figureRole(theme.Strong), format.Cost(cost, s.th.Glyphs)), "Worked out from tokens at list prices."
		if cost.Source == session.HostReported {
			description = "The total is the agent's own figure."
		}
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
	figures := slices.Concat([]costFigure{s.today()}, s.limits(), []costFigure{{short: s.cacheTime()}})
	spent := total
	if cost.USD == nil {
		spent = concat(styled(theme.Muted, "cost "), total)
	}
	return section{
		title:       costTitle,
		summary:     total,
		headline:    s.fitFigures(width, append([]costFigure{{short: spent, urgent: true}}, figures...)),
		above:       nonEmpty(s.fitFigures(width, figures)),
		description: slices.Concat(s.forecastLines(width), []line{s.joinDotted(width, counts...)}, s.wrap(theme.Muted, description, width, 3), s.spentLines(width)),
		size:        len(s.Session.Accounts),
		row:         func(i int) row { return s.accountRow(s.Session.Accounts[i]) },
	}
}

// cacheTime shows how long the prompt cache stays warm. After that, a request pays for the whole context again.
func (s scene) cacheTime() line {
	// The host rounds the end up to a whole second, which would make a five-minute cache start at 6m.
	until := s.Session.CacheUntil.Add(-time.Second)
	switch left := until.Sub(s.now); {
	case s.Session.CacheUntil.IsZero(), s.Session.Phase == session.Ended:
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
	} else if a.Computed {
		price = concat(styled(theme.Text, "~"), price)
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
