package session

import (
	"slices"
	"time"
)

// Spent is what all agents have used lately. The monitor works it out, for the panes and the status line to read.
type Spent struct {
	// Today, Week and Projects hold from DayBegan until DayEnds, which are zero while nothing is counted.
	// The week began on Monday.
	DayBegan time.Time `json:"day_began,omitzero"`
	DayEnds  time.Time `json:"day_ends,omitzero"`
	Today    Amount    `json:"today"`
	Week     Amount    `json:"week"`
	// Projects has the week's figure for the workspaces of the listed sessions, each with its other worktrees.
	Projects map[string]Amount `json:"projects,omitempty"`
	// BeganToday names the listed sessions whose whole cost is today's.
	BeganToday []string `json:"began_today,omitempty"`
	// Forecasts has those for the account of each listed session.
	Forecasts map[string][]Forecast `json:"forecasts,omitempty"`
}

// Amount is a sum that leaves out the models with no price.
type Amount struct {
	// USD is nil if there were requests, and none had a price.
	USD      *float64 `json:"usd"`
	Unpriced []string `json:"unpriced"`
}

// Totals is Spent as it is shown beside one session.
type Totals struct {
	Today Amount `json:"today"`
	Week  Amount `json:"week"`
	// Project is the week's figure for the session's project, if that is known.
	Project *Amount   `json:"project"`
	DayEnds time.Time `json:"day_ends"`
}

// Totals is nil unless the figures are today's. None is less than the cost of a session that began today: that
// cost is seconds ahead of the index, and a host's own total has requests that it does not record.
func (s Spent) Totals(sum Summary, now time.Time) *Totals {
	if now.Before(s.DayBegan) || !now.Before(s.DayEnds) {
		return nil
	}
	var own float64
	if sum.Cost.USD != nil && slices.Contains(s.BeganToday, sum.ID) {
		own = *sum.Cost.USD
	}
	totals := &Totals{Today: s.Today.atLeast(own), Week: s.Week.atLeast(own), DayEnds: s.DayEnds}
	if project, ok := s.Projects[sum.Cwd]; ok {
		totals.Project = new(project.atLeast(own))
	}
	return totals
}

func (a Amount) atLeast(usd float64) Amount {
	if usd > 0 && (a.USD == nil || *a.USD < usd) {
		a.USD = &usd
	}
	return a
}

// Limits is a session's limits, each with the forecast that holds for its window.
func (s Spent) Limits(sum Summary, now time.Time) []Limit {
	limits := slices.Clone(sum.Limits)
	for i, limit := range limits {
		for _, f := range s.Forecasts[sum.ID] {
			if f.Name == limit.Name && f.Resets.Equal(limit.Resets) && now.Before(f.Until) && limit.Percent < 100 {
				limits[i].FullAt, limits[i].ForecastUntil = f.FullAt, f.Until
			}
		}
	}
	return limits
}
