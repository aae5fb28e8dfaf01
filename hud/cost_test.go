package hud

import (
	"testing"
	"time"

	"agent-hud/session"
)

func TestTheCacheIsNeverShownWarmForLongerThanItLasts(t *testing.T) {
	for left, want := range map[time.Duration]string{
		5*time.Minute + 900*time.Millisecond: "cache 5m",
		time.Hour + time.Second:              "cache 60m",
		61500 * time.Millisecond:             "cache 2m",
		2 * time.Second:                      "cache 1m",
		0:                                    "cache cold",
	} {
		s := sceneOf(smallSnapshot(), unstyled(), 44, 0)
		s.Session.CacheUntil = noon.Add(left)
		got := s.cacheTime()
		if got.String() != want {
			t.Errorf("with %v left: got %q, want %q", left, got, want)
		}
		if s.now = s.paint([]line{got}).until; left > 0 && s.cacheTime().String() == want {
			t.Errorf("%q is drawn again at %v, and has not changed", want, s.now)
		}
	}
}

func TestACostThatWeComputedIsMarkedAsAnEstimate(t *testing.T) {
	s := sceneOf(smallSnapshot(), unstyled(), 44, 0)
	s.Spent = &session.Totals{Today: session.Amount{USD: new(14.2)}, DayEnds: ago(-60)}
	for want, got := range map[string]line{
		"today ~$14.20": s.today().short,
		"~$1.00":        s.accountRow(session.Account{Cost: session.Dollar, Computed: true}).figure,
		"$1.00":         s.accountRow(session.Account{Cost: session.Dollar}).figure,
	} {
		if got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
