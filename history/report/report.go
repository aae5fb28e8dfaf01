// Package report breaks down one session: what each thread spent, how the sum compares with the host's own total,
// and what the tools did.
package report

import (
	"cmp"
	"maps"
	"slices"

	"agent-hud/session"
	"agent-hud/session/price"
)

// Report is the breakdown of one session.
type Report struct {
	Session session.Summary `json:"session"`
	// Accounts is the spending found in the transcripts, and Total is its sum.
	Accounts []Line `json:"accounts"`
	Total    Line   `json:"total"`
	// Differences explains the gap between Total and HostTotal. HostTotal is nil if the host has reported none.
	Differences []Line    `json:"differences"`
	HostTotal   *float64  `json:"host_total_usd"`
	Turns       []Turn    `json:"turns"` // the latest, oldest first
	Tools       []Tool    `json:"tools"`
	Failures    []Failure `json:"failures"` // the latest
	// Deleted is set if the host no longer has the transcript, and the spending comes from the index.
	Deleted bool `json:"deleted"`

	// indexOnly is set if nothing is known but the spending, and what the session was.
	indexOnly bool
}

// Line is one row of spending. Usage and USD are nil where unknown.
type Line struct {
	What     string         `json:"what"`
	Model    string         `json:"model,omitempty"`
	Requests int            `json:"requests,omitempty"`
	Usage    *session.Usage `json:"usage"`
	USD      *float64       `json:"usd"`
}

// Tool counts the calls of one tool.
type Tool struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
}

// Failure is a call that failed.
type Failure struct {
	Tool string `json:"tool"`
	Text string `json:"text"`
}

// Of builds the report of a session.
func Of(s session.Summary) Report {
	r := Report{Session: s, Turns: turnsOf(s), Accounts: []Line{}, Differences: []Line{}, Tools: []Tool{}, Failures: []Failure{}}
	r.Total = Line{What: "total", Usage: &s.Usage}
	var sum session.Money
	priced := !s.UsageUnknown
	if s.UsageUnknown {
		r.Total.Usage = nil
	}
	for _, a := range s.Accounts {
		line := Line{What: threadName(s, a), Model: a.Model, Requests: a.Requests, Usage: &a.Usage}
		if !a.Unpriced {
			line.USD = new(a.Cost.USD())
		}
		r.Accounts = append(r.Accounts, line)
		r.Total.Requests += a.Requests
		sum += a.Cost
		priced = priced && !a.Unpriced
	}
	if priced {
		r.Total.USD = new(sum.USD())
	}
	if s.HostTotal != nil {
		r.HostTotal, r.Differences = new(s.HostTotal.Total.USD()), differences(s, sum, priced)
	}

	calls := s.Tools.Calls
	for _, name := range slices.SortedFunc(maps.Keys(calls), func(a, b string) int { return cmp.Or(calls[b]-calls[a], cmp.Compare(a, b)) }) {
		r.Tools = append(r.Tools, Tool{name, calls[name]})
	}
	for _, call := range s.Tools.Recent {
		if call.Outcome == session.Failed {
			r.Failures = append(r.Failures, Failure{call.Name, call.Text})
		}
	}
	return r
}

func threadName(s session.Summary, a session.Account) string {
	i := slices.IndexFunc(s.Agents, func(agent session.Agent) bool { return agent.ID == a.Agent })
	switch {
	case a.Purpose != "":
		return a.Purpose
	case a.Agent == "":
		return "main"
	case i < 0 || s.Agents[i].Task == "":
		return "subagent " + a.Agent
	}
	return cmp.Or(s.Agents[i].Type, "subagent") + ": " + s.Agents[i].Task
}

// smallestShown is the least difference that does not round to zero.
const smallestShown = session.Dollar / 20_000

// differences itemises the gap between the host's total and our sum.
func differences(s session.Summary, sum session.Money, priced bool) []Line {
	lines, gap := []Line{}, s.HostTotal.Total-sum
	add := func(line Line, amount session.Money) {
		if gap -= amount; amount >= smallestShown || amount <= -smallestShown {
			line.USD = new(amount.USD())
			lines = append(lines, line)
		}
	}
	add(Line{What: "inherited from the session that this was forked from"}, s.HostTotal.Inherited)
	if s.HostTotal.Inherited == 0 { // The host does not split an inherited amount by model.
		totals := mergeAliases(s.HostTotal.Models)
		for _, model := range slices.Sorted(maps.Keys(totals)) {
			remainder, unpriced := totals[model], false
			for _, a := range s.Accounts {
				if price.Canonical(a.Model) == price.Canonical(model) {
					remainder.Usage, remainder.Cost, unpriced = remainder.Usage.Minus(a.Usage), remainder.Cost-a.Cost, unpriced || a.Unpriced
				}
			}
			what := gapReason(remainder.Cost, !unpriced)
			if remainder.Usage == (session.Usage{}) && !unpriced {
				what = "the host's price differs from ours"
			}
			add(Line{What: what, Model: model, Usage: &remainder.Usage}, remainder.Cost)
		}
	}
	add(Line{What: gapReason(gap, priced)}, gap)
	return lines
}

// mergeAliases adds up the names of one model, such as with and without its date, under the first of them.
func mergeAliases(models map[string]session.ModelTotal) map[string]session.ModelTotal {
	merged, firstNames := map[string]session.ModelTotal{}, map[string]string{}
	for _, model := range slices.Sorted(maps.Keys(models)) {
		canonical := price.Canonical(model)
		name := cmp.Or(firstNames[canonical], model)
		firstNames[canonical] = name
		merged[name] = session.ModelTotal{Usage: merged[name].Usage.Plus(models[model].Usage), Cost: merged[name].Cost + models[model].Cost}
	}
	return merged
}

func gapReason(gap session.Money, priced bool) string {
	switch {
	case gap < 0:
		return "not in the host's total, which is older or was reset"
	case !priced:
		return "requests that we have no price for, or that no transcript holds"
	}
	return "requests that no transcript holds, such as the session's title"
}
