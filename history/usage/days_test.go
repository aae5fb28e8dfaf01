package usage

import (
	"strings"
	"testing"
	"time"
)

// It is already Thursday in UTC.
var wednesday = time.Date(2027, time.March, 31, 22, 0, 0, 0, time.FixedZone("", -8*3600))

func TestDatesAsPeopleTypeThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-12-31 2026-12-31": {
			"2026-12-31", "20261231", "2026/12/31", "2026.12.31", " 2026–12–31 ", "dec 31", "DEC31", "31 December 2026", "December 31st, 2026",
			"the 31st of dec", "31-Dec-2026", "31/12/2026", "12/31/2026", "31.12.2026", "12/31",
		},
		"2026-03-03 2026-03-03": {"03/03/2026", "2026-3-3"},
		"2026-08-01 2026-08-01": {"August 1st"},
		"2026-09-05 2026-09-05": {"sept 5", "5 September"},
		"2024-02-29 2024-02-29": {"feb 29"},
		"2026-12-01 2026-12-31": {"2026-12", "202612", "12/2026", "December", "dec 2026"},
		"2026-01-01 2026-12-31": {"2026", "last year"},
		"2027-03-31 2027-03-31": {"today", "Today", "wednesday", "0 days ago"},
		"2027-03-30 2027-03-30": {"yesterday", "tues"},
		"2027-03-29 2027-03-29": {"monday", "MON", "last monday"},
		"2027-03-28 2027-03-28": {"3 days ago", "3d ago", "sunday"},
		"2027-03-24 2027-03-24": {"last wednesday", "a week ago"},
		"2027-02-28 2027-02-28": {"1 month ago"},
		"2027-03-29 2027-04-04": {"this week"},
		"2027-03-22 2027-03-28": {"last week", "Last-Week"},
		"2027-03-01 2027-03-31": {"this month", "march"},
		"2027-02-01 2027-02-28": {"last month"},
		// Seven days with today in them, and the days before those.
		"2027-03-25 2027-03-24": {"7d", "7D", "1w", "7 days", "last 7 days"},
	} {
		for _, text := range texts {
			since, err := ParseRange(text, "", wednesday)
			until, _ := ParseRange("", text, wednesday)
			if got := since.First.Format(time.DateOnly) + " " + until.Last.Format(time.DateOnly); got != want || err != nil {
				t.Errorf("%q is %s, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestTheEndOfThisMonthIsNotLastYears(t *testing.T) {
	days, err := ParseRange("mar 1", "mar 31", date(2027, time.March, 10))
	if want := (Days{date(2027, time.March, 1), date(2027, time.March, 31)}); days != want || err != nil {
		t.Errorf("got %v, %v", days, err)
	}
}

func TestBadDatesAreRefused(t *testing.T) {
	refused := func(since, until, want string) {
		t.Helper()
		if days, err := ParseRange(since, until, wednesday); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q to %q: got %v, %v; want %s", since, until, days, err, want)
		}
	}
	for _, text := range []string{" ", "soon", "2026-02-30", "2026-13", "7", "0d", "5m", "1231", "260101", "1/2/3", "last", "week", "3 days on", "99999999999999d"} {
		refused(text, "", "is not a date")
	}
	refused("", "03/04/2026", `--until: "03/04/2026" could be 2026-04-03 or 2026-03-04`)
	refused("today", "yesterday", "--since is 2027-03-31, which is after --until, 2027-03-30")
}
