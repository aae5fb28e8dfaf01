package statusline

import (
	"strings"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/session"
	"agent-hud/theme"
)

func TestLine(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	busy := session.Summary{
		Model:   "claude-opus-5-6",
		Context: session.Context{Tokens: new(142_000), Window: new(400_000), Percent: new(35.5)},
		Cost:    session.Cost{USD: new(3.12), Source: session.HostReported},
		Limits:  []session.Limit{{Name: "5h", Percent: 81}, {Name: "7d", Percent: 99, Resets: now}},
	}
	for _, c := range []struct {
		palette, glyphs string
		session         session.Summary
		graph           cgc.State
		want            string // with <…> for an escape code
	}{
		{"dark", "unicode", busy, cgc.Clean, "Opus 5.6<38;5;246> · <><1>36%<> <38;5;246>142k/400k<><38;5;246> · <>$3.12" +
			"<38;5;246> · <><38;5;246>5h <><38;5;215>81%<><38;5;246> · <><38;5;246>graph <><38;5;114>clean<>"},
		{"ansi", "ascii", session.Summary{}, cgc.Corrupt, "-<2> | <><2>graph <><1;31>corrupt<>"},
		{"none", "unicode", session.Summary{Model: "o3\x1b[2J"}, "", "o3<2> · <>–"},
	} {
		th := theme.Choose(c.palette, c.glyphs, theme.Terminal{Getenv: func(string) string { return "" }, Colors: 256})
		want := strings.NewReplacer("<", "\x1b[", ">", "m").Replace(c.want)
		if got := (line{c.session, c.graph, th, now, nil}).String(); got != want {
			t.Errorf("%s:\n got %q\nwant %q", c.palette, got, want)
		}
	}
}

func TestTodayAndTheForecast(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	l := line{
		session: session.Summary{
			Cost:   session.Cost{USD: new(3.12), Source: session.HostReported},
			Limits: []session.Limit{{Name: "5h", Percent: 61, FullAt: now.Add(43 * time.Minute), ForecastUntil: now.Add(time.Minute)}},
		},
		spent: &session.Totals{Today: session.Amount{USD: new(14.2), Unpriced: []string{"local"}}},
		theme: &theme.Theme{Glyphs: theme.Unicode()}, now: now,
	}
	if got, want := l.String(), "$3.12 · today ~$14.20+ · 5h 61% full in ~40m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
