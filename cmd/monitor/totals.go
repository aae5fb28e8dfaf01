package monitor

import (
	"slices"
	"time"

	"agent-hud/history/index"
	"agent-hud/session"
	"agent-hud/session/price"
)

// sum adds up tallies.
type sum struct {
	cost     session.Money
	priced   bool
	unpriced []string
}

func (s *sum) add(t index.Tally) {
	if t.Cost != nil {
		s.cost, s.priced = s.cost+*t.Cost, true
	} else if !slices.Contains(s.unpriced, t.Model) {
		s.unpriced = append(s.unpriced, t.Model)
	}
}

func (s *sum) amount() session.Amount {
	a := session.Amount{Unpriced: append([]string{}, s.unpriced...)}
	if slices.Sort(a.Unpriced); s.priced || len(s.unpriced) == 0 {
		a.USD = new(s.cost.USD())
	}
	return a
}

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
	var today, week sum
	projects := map[string]sum{}
	err := index.Tallies(index.Query{Prices: prices, Since: monday, Until: ends, WithOwners: true}, func(t index.Tally) {
		if week.add(t); !t.At.Before(began) {
			today.add(t)
		}
		project := projects[t.Owner.Project]
		project.add(t)
		projects[t.Owner.Project] = project
	})
	if err != nil {
		return session.Spent{}, err
	}
	// In UTC, since decoding any other offset loads the time zone.
	spent := session.Spent{
		DayBegan: began.UTC(), DayEnds: ends.UTC(), Today: today.amount(), Week: week.amount(), Projects: map[string]session.Amount{},
	}
	for _, s := range sessions {
		project := projects[index.ProjectOf(s.Cwd)]
		spent.Projects[s.Cwd] = project.amount()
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
