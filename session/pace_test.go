package session

import (
	"testing"
	"time"
)

func TestForecast(t *testing.T) {
	start := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	at := func(minute float64) time.Time { return start.Add(time.Duration(minute * float64(time.Minute))) }
	type reading struct{ minute, percent, resets float64 }
	steady := func(resets float64, more ...reading) []reading {
		return append([]reading{{0, 49, resets}, {1, 50, resets}, {6, 55, resets}, {11, 60, resets}}, more...)
	}
	for name, c := range map[string]struct {
		readings  []reading
		now, want float64 // 0 for no forecast
	}{
		"a point a minute":             {steady(200), 12, 51},
		"the reset comes first":        {steady(50), 12, 0},
		"a short pause":                {steady(200, reading{16, 60, 200}), 16, 51},
		"the agents have stopped":      {steady(200, reading{22, 60, 200}), 22, 0},
		"an idle agent's old reading":  {steady(200, reading{12, 20, 200}), 12, 51},
		"a reading of the last window": {steady(200, reading{12, 97, -100}), 12, 51},
		"across a reset":               {steady(200, reading{12, 61, 500}, reading{13, 70, 500}), 13, 0},
		"already full":                 {steady(200, reading{12, 100, 200}), 12, 0},
		"two rises":                    {steady(200)[:3], 6, 0},
		"a short burst":                {[]reading{{0, 50, 200}, {1, 55, 200}, {2, 60, 200}, {3, 65, 200}}, 3, 0},
		"too few points":               {[]reading{{0, 95, 200}, {1, 95.2, 200}, {5, 95.5, 200}, {9, 96, 200}}, 9, 0},
		"too far ahead":                {[]reading{{0, 9, 9000}, {1, 10, 9000}, {6, 11, 9000}, {11, 13, 9000}}, 11, 0},
		"an old first reading":         {[]reading{{0, 5, 200}, {1, 50, 200}, {6, 55, 200}, {11, 60, 200}}, 11, 51},
		"only the last half hour":      {steady(200, reading{60, 70, 200}, reading{65, 72, 200}, reading{70, 75, 200}), 70, 120},
		"the clock was set back":       {steady(200, reading{-60, 61, 200}), -60, 0},
	} {
		var pace Pace
		for _, r := range c.readings {
			pace.Observe(Limit{Name: "5h", Percent: r.percent, Resets: at(r.resets)}, at(r.minute))
		}
		if f, ok := pace.Forecast(at(c.now)); ok != (c.want != 0) || ok && !f.FullAt.Equal(at(c.want)) {
			t.Errorf("%s: got minute %v, %v; want %v", name, f.FullAt.Sub(start).Minutes(), ok, c.want)
		}
	}
}
