package monitor

import (
	"slices"
	"time"

	"agent-hud/history/index"
	"agent-hud/history/usage"
	"agent-hud/session"
	"agent-hud/session/price"
)

// startOfDay is the first moment of the day that is so many days after that of t.
func startOfDay(t time.Time, days int) time.Time {
	noon := time.Date(t.Year(), t.Month(), t.Day()+days, 12, 0, 0, 0, t.Location())
	start := time.Date(noon.Year(), noon.Month(), noon.Day(), 0, 0, 0, 0, t.Location())
	if start.Day() != noon.Day() { // Some zones skip midnight when summer time begins.
		_, start = start.ZoneBounds()
	}
	return start
}

// addUp takes the figures of the local day and week from the index.
func addUp(prices *price.Table, sessions []session.Summary, now time.Time) (session.Spent, error) {
	began, ends, monday := startOfDay(now, 0), startOfDay(now, 1), startOfDay(now, -(int(now.Weekday())+6)%7)
	var today, week usage.Sum
	projects := map[string]usage.Sum{}
	err := index.Tallies(index.Query{Prices: prices, Since: monday, Until: ends, WithOwners: true}, func(t index.Tally) {
		if week.Add(t); !t.At.Before(began) {
			today.Add(t)
		}
		project := projects[t.Owner.Project]
		project.Add(t)
		projects[t.Owner.Project] = project
	})
	if err != nil {
		return session.Spent{}, err
	}
	// In UTC, since decoding any other offset loads the time zone.
	spent := session.Spent{
		DayBegan: began.UTC(), DayEnds: ends.UTC(), Today: today.Amount(), Week: week.Amount(), Projects: map[string]session.Amount{},
	}
	for _, s := range sessions {
		spent.Projects[s.Cwd] = projects[index.ProjectOf(s.Cwd)].Amount()
	}
	return spent, nil
}

// beganToday leaves out a fork, whose host may count what it inherited, and a session that is still being read.
func beganToday(sessions []session.Summary, dayBegan time.Time) (ids []string) {
	for _, s := range sessions {
		if !s.Began.Before(dayBegan) && s.Inherited == nil && s.Cost.USD != nil {
			ids = append(ids, s.ID)
		}
	}
	slices.Sort(ids)
	return ids
}
