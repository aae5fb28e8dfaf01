package hud

import (
	"cmp"
	"fmt"

	"agent-hud/session"
	"agent-hud/theme"
)

func (s scene) cost(width int) section {
	usage, cost := s.Session.Usage, s.Session.Cost
	if usage.Total() == 0 && (cost.USD == nil || *cost.USD == 0) {
		return section{}
	}
	total, about := say(theme.Muted, s.th.Unknown), "A model has no known price."
	if cost.USD != nil && cost.Source == session.HostReported {
		total, about = say(s.figure(theme.Strong), dollars(*cost.USD)), "The total is the agent's own figure."
	} else if cost.USD != nil {
		total, about = say(s.figure(theme.Strong), "~"+dollars(*cost.USD)), "Worked out from tokens at list prices."
	}
	count := func(figure, what string) line {
		return concat(say(s.figure(theme.Text), figure), say(theme.Muted, " "+what))
	}
	counts := []line{count(tokens(usage.InputSide()), "in"), count(tokens(usage.Output), "out")}
	if usage.CacheRead > 0 {
		counts = append(counts, count(fmt.Sprintf("%d%%", 100*usage.CacheRead/usage.InputSide()), "cached"))
	}
	return section{
		title:   "Cost",
		summary: total,
		lead:    []line{s.dotted(width, counts...)},
		about:   s.wrap(theme.Muted, about, width, 3),
		size:    len(s.Session.Accounts),
		row:     func(i int) row { return s.account(s.Session.Accounts[i]) },
	}
}

func (s scene) account(a session.Account) row {
	price := say(theme.Text, dollars(a.Cost.USD()))
	if a.Unpriced {
		price = say(theme.Muted, s.th.Unknown)
	}
	return row{
		key:    a.Agent + "/" + a.Purpose + "/" + a.Model,
		mark:   say(theme.Muted, s.th.Dot),
		label:  say(theme.Text, cmp.Or(a.Purpose, s.agentName(a.Agent), "main")),
		text:   say(theme.Muted, modelName(a.Model)),
		figure: price,
		full:   a.Model,
		facts: []string{
			plural(a.Requests, "request"),
			tokens(a.Usage.Input) + " in",
			tokens(a.Usage.Output) + " out",
			tokens(a.Usage.CacheRead) + " cache read",
			tokens(a.Usage.CacheWrite) + " cache write",
		},
	}
}
