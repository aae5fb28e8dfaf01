package report

import (
	"cmp"
	"encoding/json"
	"slices"

	"agent-hud/history/index"
	"agent-hud/session"
	"agent-hud/session/price"
)

// allThreads names a line of the index, which does not tell a session's threads apart.
const allThreads = "all threads"

// OfIndex builds the report of a session of which only the index is left.
func OfIndex(kept *index.Session, prices *price.Table) (Report, error) {
	s := session.Summary{ID: kept.ID, Host: kept.Host, Cwd: kept.Dir, Name: kept.Name, Phase: session.Ended, Began: kept.Began, Since: kept.Ended}
	r, err := OfJournal(s, kept, prices)
	r.indexOnly = true
	return r, err
}

// OfJournal builds the report of a session whose transcript is gone, from what its hooks told and the index counted.
func OfJournal(s session.Summary, kept *index.Session, prices *price.Table) (Report, error) {
	s.Accounts, s.Usage, s.UsageUnknown = nil, session.Usage{}, false
	err := index.Tallies(index.Query{Prices: prices}, func(t index.Tally) {
		if t.Session != kept.Key() {
			return
		}
		i := slices.IndexFunc(s.Accounts, func(a session.Account) bool { return a.Model == t.Model })
		if i < 0 {
			i, s.Accounts = len(s.Accounts), append(s.Accounts, session.Account{Purpose: allThreads, Model: t.Model})
		}
		a := &s.Accounts[i]
		a.Requests, a.Usage, s.Usage = a.Requests+t.Requests, a.Usage.Plus(t.Usage), s.Usage.Plus(t.Usage)
		if t.Cost == nil {
			a.Unpriced = true
		} else {
			a.Cost += *t.Cost
		}
	})
	slices.SortFunc(s.Accounts, func(a, b session.Account) int { return cmp.Compare(a.Model, b.Model) })
	r := Of(s)
	if r.Deleted = true; s.HostTotal == nil {
		r.Session.Cost = session.Cost{USD: r.Total.USD, Source: session.Computed}
	}
	return r, err
}

// MarshalJSON leaves out of the session whatever the index does not keep, where a zero would be a guess.
func (r Report) MarshalJSON() ([]byte, error) {
	type fields Report
	if !r.indexOnly {
		return json.Marshal(fields(r))
	}
	s := r.Session
	kept := map[string]any{"id": s.ID, "host": s.Host, "phase": s.Phase, "usage": s.Usage, "cost": s.Cost, "cwd": nil, "name": nil}
	for name, text := range map[string]string{"cwd": s.Cwd, "name": s.Name} {
		if text != "" {
			kept[name] = text
		}
	}
	if !s.Began.IsZero() {
		kept["began"], kept["since"] = s.Began, s.Since
	}
	r.Turns, r.Tools, r.Failures = nil, nil, nil
	return json.Marshal(struct {
		Session map[string]any `json:"session"`
		fields
	}{kept, fields(r)})
}
