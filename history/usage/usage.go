// Package usage sums what the index has counted, by period, project, model, host or session, and lists past sessions.
package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-hud/history/index"
	"agent-hud/internal/value"
	"agent-hud/session"
	"agent-hud/session/price"
)

// Grouping says what a row stands for.
type Grouping string

// The groupings.
const (
	ByDay     Grouping = "day"
	ByWeek    Grouping = "week"
	ByMonth   Grouping = "month"
	ByProject Grouping = "project"
	ByModel   Grouping = "model"
	ByHost    Grouping = "host"
	BySession Grouping = "session"
)

// Groupings lists what --by takes.
func Groupings() []string {
	return []string{string(ByDay), string(ByWeek), string(ByMonth), string(ByProject), string(ByModel), string(ByHost), string(BySession)}
}

// ParseGrouping reads a grouping's name, in any letter case, singular or plural.
func ParseGrouping(text string) (Grouping, error) {
	name := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "s")
	if !slices.Contains(Groupings(), name) {
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(Groupings(), ", "))
	}
	return Grouping(name), nil
}

// IsPeriod reports that rows are spans of time.
func (g Grouping) IsPeriod() bool { return g == ByDay || g == ByWeek || g == ByMonth }

// Query says what to sum.
type Query struct {
	By Grouping
	// Days limits the sum. Its days, and those of the rows, are days in Zone.
	Days Days
	Zone *time.Location
}

// Table is the answer to a Query. Periods are in order of time, and other rows the most expensive first.
type Table struct {
	Query `json:"-"`
	Rows  []Row `json:"rows"`
	Total Sum   `json:"total"`
}

// Row is the sum of one group.
type Row struct {
	// Key is a day, a week's Monday, a month, a project's path, a model, a host or a session's id. It is empty if unknown.
	Key string
	// Name is a session's name, and empty in other rows.
	Name string
	// Label is Key, or after Shorten enough of it to tell the row from others.
	Label string
	Sum
}

// MarshalJSON writes null for a key that is not known.
func (r Row) MarshalJSON() ([]byte, error) {
	return marshal(struct {
		Key  *string `json:"key"`
		Name string  `json:"name,omitempty"`
		Sum
	}{value.NilIfZero(r.Key), r.Name, r.Sum})
}

// Sum is tokens with their price.
type Sum struct {
	Usage session.Usage `json:"usage"`
	// USD leaves out the models in Unpriced, and is nil if nothing had a price.
	USD      *float64 `json:"usd"`
	Unpriced []string `json:"unpriced"`

	cost   session.Money
	priced bool
}

// unknownModel stands in Unpriced for requests whose record names no model.
const unknownModel = "unknown"

// Add counts a tally in. USD is set only in a Table, so other callers use Amount.
func (s *Sum) Add(t index.Tally) {
	s.Usage = s.Usage.Plus(t.Usage)
	if t.Cost != nil {
		s.cost, s.priced = s.cost+*t.Cost, true
	} else if model := cmp.Or(t.Model, unknownModel); !slices.Contains(s.Unpriced, model) {
		s.Unpriced = append(s.Unpriced, model)
	}
}

// finish sets the exported fields, once all is added.
func (s *Sum) finish() {
	if s.priced {
		s.USD = new(s.cost.USD())
	}
	s.Unpriced = append([]string{}, s.Unpriced...)
	slices.Sort(s.Unpriced)
}

// Amount is the price of what was added. That of nothing is 0.
func (s Sum) Amount() session.Amount {
	if s.finish(); s.USD == nil && len(s.Unpriced) == 0 {
		s.USD = new(0.0)
	}
	return session.Amount{USD: s.USD, Unpriced: s.Unpriced}
}

// Partial reports that USD is known and leaves something out.
func (s Sum) Partial() bool { return s.USD != nil && len(s.Unpriced) > 0 }

// Read answers a query from the index.
func Read(q Query, prices *price.Table) (Table, error) {
	requests := index.Query{Prices: prices, WithOwners: !q.By.IsPeriod() && q.By != ByModel}
	requests.Since, requests.Until = q.Days.outerBounds()
	return q.sum(func(add func(index.Tally)) error { return index.Tallies(requests, add) })
}

// Shorten cuts the labels of projects and sessions to what tells them apart.
func (t Table) Shorten(all []*index.Session) {
	short := newLabels(all)
	for i, row := range t.Rows {
		switch t.By {
		case ByProject:
			t.Rows[i].Label = short.project(row.Key)
		case BySession:
			t.Rows[i].Label = short.id(row.Key)
		default:
		}
	}
}

func (q Query) sum(tallies func(add func(index.Tally)) error) (Table, error) {
	table, rows := Table{Query: q, Rows: []Row{}}, map[string]*Row{}
	err := tallies(func(t index.Tally) {
		day := DayOf(t.At.In(q.Zone))
		if !q.Days.has(day) {
			return
		}
		key := q.By.key(t, day)
		row := rows[key]
		if row == nil {
			row = &Row{Key: key, Label: key}
			if rows[key] = row; q.By == BySession {
				row.Name = t.Owner.Name
			}
		}
		row.Add(t)
		table.Total.Add(t)
	})
	table.Total.finish()
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		rows[key].finish()
		table.Rows = append(table.Rows, *rows[key])
	}
	if !q.By.IsPeriod() {
		slices.SortStableFunc(table.Rows, func(a, b Row) int {
			return cmp.Or(cmp.Compare(b.cost, a.cost), cmp.Compare(b.Usage.Total(), a.Usage.Total()))
		})
	}
	return table, err
}

func (g Grouping) key(t index.Tally, day time.Time) string {
	switch g {
	case ByWeek:
		return mondayOf(day).Format(time.DateOnly)
	case ByMonth:
		return day.Format("2006-01")
	case ByProject:
		return t.Owner.Project
	case ByModel:
		return price.Canonical(t.Model)
	case ByHost:
		return t.Owner.Host
	case BySession:
		return t.Owner.ID
	default:
		return day.Format(time.DateOnly)
	}
}
