package session

import (
	"testing"
	"time"
)

func TestTodayBesideOneSession(t *testing.T) {
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	spent := Spent{DayBegan: day, DayEnds: day.AddDate(0, 0, 1), Today: Amount{USD: new(2.0)}, BeganToday: []string{"new"}}
	for name, c := range map[string]struct {
		id        string
		own       float64
		hour      int
		wantToday float64 // 0 for none
	}{
		"the index is ahead":        {"new", 1, 9, 2},
		"the session is ahead":      {"new", 3, 9, 3},
		"it also spent on old days": {"old", 3, 9, 2},
		"the next day":              {"new", 3, 24, 0},
		"the clock was set back":    {"new", 3, -1, 0},
	} {
		got := spent.Totals(Summary{ID: c.id, Cost: Cost{USD: &c.own}}, day.Add(time.Duration(c.hour)*time.Hour))
		if (got == nil) != (c.wantToday == 0) || got != nil && *got.Today.USD != c.wantToday {
			t.Errorf("%s: got %+v, want $%v", name, got, c.wantToday)
		}
	}
	if got := (Spent{}).Totals(Summary{}, day); got != nil {
		t.Errorf("with no record: %+v", got)
	}
}
