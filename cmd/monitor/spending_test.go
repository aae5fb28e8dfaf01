package monitor

import (
	"maps"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"agent-hud/session"
)

func TestADayBeginsAtItsFirstMoment(t *testing.T) {
	for _, c := range []struct{ zone, now, began, ends string }{
		{"Europe/Berlin", "2026-03-29 23:30", "2026-03-28 23:00", "2026-03-29 22:00"},
		{"America/New_York", "2026-11-01 00:00", "2026-11-01 04:00", "2026-11-02 05:00"},
		{"America/Santiago", "2026-09-06 09:00", "2026-09-06 04:00", "2026-09-07 03:00"}, // It has no midnight.
		{"Asia/Kathmandu", "2026-01-01 00:10", "2025-12-31 18:15", "2026-01-01 18:15"},
	} {
		const layout = "2006-01-02 15:04"
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, _ := time.ParseInLocation(layout, c.now, zone)
		if began, ends := startOfDay(now, 0).UTC().Format(layout), startOfDay(now, 1).UTC().Format(layout); began != c.began || ends != c.ends {
			t.Errorf("%s: from %s to %s UTC", c.zone, began, ends)
		}
	}
}

func TestTheNextCount(t *testing.T) {
	now := time.Date(2026, 3, 1, 23, 0, 0, 0, time.UTC)
	a, b := session.Summary{ID: "a"}, session.Summary{ID: "b"}
	spending := session.Summary{ID: "a", Usage: session.Usage{Output: 1}}
	for name, c := range map[string]struct {
		list          []session.Summary
		dayLeft, want time.Duration
	}{
		"nothing new":      {[]session.Summary{a}, time.Hour, clockCheck},
		"midnight is near": {[]session.Summary{a}, time.Second, time.Second},
		"one has spent":    {[]session.Summary{spending}, time.Hour, countEvery},
		"one has come":     {[]session.Summary{a, b}, time.Hour, countEvery},
		"one has left":     {nil, time.Hour, countEvery},
	} {
		counter := spendCounter{sessions: []session.Summary{a}, unread: map[string]bool{}, countedAt: now}
		counter.record.DayEnds = now.Add(c.dayLeft)
		if counter.onSessions(c.list); counter.nextCount(now) != c.want {
			t.Errorf("%s: in %v, want %v", name, counter.nextCount(now), c.want)
		}
	}
}

func TestAForecastIsOfTheAccount(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	resets, p := now.Add(4*time.Hour), paces{}
	agent := func(id string, percent float64) session.Summary {
		return session.Summary{ID: id, Phase: session.Active, Limits: []session.Limit{{Name: "5h", Percent: percent, Resets: resets}}}
	}
	list := []session.Summary{agent("home1", 40), agent("home2", 40), agent("work1", 90)}
	after := func(wait time.Duration) []string {
		now = now.Add(wait)
		return slices.Sorted(maps.Keys(p.forecast(list, func(id string) string { return id[:4] }, now)))
	}
	after(0)
	for i := range 3 { // Neither agent alone has enough readings.
		list[i%2].Limits[0].Percent = float64(45 + 5*i)
		after(4 * time.Minute)
	}
	list[0].Phase, list[0].Since, list[1].Phase, list[1].Since = session.Idle, now, session.Idle, now
	if got := after(time.Second); !slices.Equal(got, []string{"home1", "home2"}) {
		t.Errorf("between turns, forecasts for %v", got)
	}
	if got := after(forecastGrace); got != nil {
		t.Errorf("once stopped, forecasts for %v", got)
	}
}
