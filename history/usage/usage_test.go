package usage

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // The zones must not depend on the machine.

	"agent-hud/history/index"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

func sumOf(t *testing.T, q Query, tallies ...index.Tally) Table {
	t.Helper()
	since, until := q.Days.outerBounds()
	table, err := q.sum(func(add func(index.Tally)) error {
		for _, tally := range tallies {
			if !tally.At.Before(since) && (until.IsZero() || tally.At.Before(until)) {
				add(tally)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestADayHasTheHoursOfItsZone(t *testing.T) {
	for _, c := range []struct {
		zone, day string
		hours     int
	}{
		{"Europe/Berlin", "2026-03-29", 23},
		{"Europe/Berlin", "2026-10-25", 25},
		{"America/Santiago", "2026-09-06", 23}, // It has no midnight.
		{"America/Santiago", "2026-09-05", 24},
		{"America/Havana", "2026-11-01", 25}, // It has two.
		{"Asia/Kathmandu", "2026-06-01", 24},
		{"Pacific/Kiritimati", "2026-06-01", 24},
		{"Etc/GMT+12", "2026-06-01", 24},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		days, _ := ParseRange(c.day, c.day, time.Now())
		var quarters []index.Tally
		for i := -300; i < 300; i++ {
			quarters = append(quarters, index.Tally{At: days.First.Add(time.Duration(i) * 15 * time.Minute), Usage: session.Usage{Input: 1}})
		}
		rows := sumOf(t, Query{ByDay, days, zone}, quarters...).Rows
		if len(rows) != 1 || rows[0].Key != c.day || rows[0].Usage.Input != 4*c.hours {
			t.Errorf("%s in %s: %+v", c.day, c.zone, rows)
		}
	}
}

func threeTallies() []index.Tally {
	a := &index.Owner{ID: "a", Host: "claude", Project: "/x/shop", Name: "=1+1;@x"}
	b := &index.Owner{ID: "b", Host: "pi", Project: "/y/shop"}
	return []index.Tally{
		{Owner: a, At: date(2027, 1, 3), Model: "own", Usage: session.Usage{Input: 1}},
		{Owner: a, At: date(2026, 12, 28), Model: "claude-haiku-4-5-20251001", Usage: session.Usage{Output: 2}, Cost: new(session.Dollar)},
		{Owner: b, At: date(2027, 1, 4), Model: "claude-haiku-4-5", Usage: session.Usage{CacheRead: 3}, Cost: new(2 * session.Dollar)},
	}
}

func TestRowsAndTheirOrder(t *testing.T) {
	for by, want := range map[Grouping][]string{
		ByDay: {"2026-12-28", "2027-01-03", "2027-01-04"}, ByWeek: {"2026-12-28", "2027-01-04"}, ByMonth: {"2026-12", "2027-01"},
		ByProject: {"/y/shop", "/x/shop"}, ByModel: {"claude-haiku-4-5", "own"}, ByHost: {"pi", "claude"}, BySession: {"b", "a"},
	} {
		var keys []string
		for _, row := range sumOf(t, Query{By: by, Zone: time.UTC}, threeTallies()...).Rows {
			keys = append(keys, row.Key)
		}
		if !slices.Equal(keys, want) {
			t.Errorf("by %s: %v, want %v", by, keys, want)
		}
	}
}

func TestAModelWithNoPriceIsNotFree(t *testing.T) {
	table := sumOf(t, Query{By: ByModel, Zone: time.UTC}, threeTallies()...)
	got, _ := json.Marshal([]any{table.Rows[1], table.Total})
	const want = `[{"key":"own","usage":{"input":1,"output":0,"cache_read":0,"cache_write":0},"usd":null,"unpriced":["own"]},` +
		`{"usage":{"input":1,"output":2,"cache_read":3,"cache_write":0},"usd":3,"unpriced":["own"]}]`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	var got strings.Builder
	err := sumOf(t, Query{By: BySession, Zone: time.UTC}, threeTallies()...).WriteCSV(&got)
	const want = "session,input,output,cache_read,cache_write,usd,unpriced,name\nb,0,0,3,0,2,,\na,1,2,0,0,1,own,'=1+1;'@x\n"
	if got.String() != want || err != nil {
		t.Errorf("got %s, %v", &got, err)
	}
	for text, want := range map[string]string{"\t+x": "'+x", "\r-x": "'-x", "\x1b[m =x": "'=x", "a-b": "a-b", "": ""} {
		if got := textCell(text); got != want {
			t.Errorf("%q is written as %q", text, got)
		}
	}
}

func TestLabelsTellThingsApart(t *testing.T) {
	want := [][4]string{
		{"01a2ce67-77be", "01a2ce67-77", "/a/x/shop", "a/x/shop"},
		{"01a2ce67-7f00", "01a2ce67-7f", "/b/x/shop", "b/x/shop"},
		{"f3a9c2d1-0000", "f3a9c2d1", "/shop", "/shop"},
		{"s", "s", "/a/web", "web"},
		{"t", "t", "/", "/"},
	}
	var sessions []*index.Session
	for _, w := range want {
		sessions = append(sessions, &index.Session{Record: registry.Record{ID: w[0]}, Project: w[2]})
	}
	short := newLabels(sessions)
	for _, w := range want {
		if got := [4]string{w[0], short.id(w[0]), w[2], short.project(w[2])}; got != w {
			t.Errorf("got %q, want %q", got, w)
		}
	}
}

func TestAShellReadsAWordBack(t *testing.T) {
	for _, word := range []string{"/a b/it's", "$(echo x)`echo y`;*", "#x", "~", "a\nb\t1\x1b[31m'\\", "商店\u202e!"} {
		quoted := shellWord(word)
		got, err := exec.CommandContext(t.Context(), "bash", "-c", "printf %s "+quoted).Output()
		if string(got) != word || err != nil || session.StripControls(quoted) != quoted {
			t.Errorf("%q as %q is read as %q, %v", word, quoted, got, err)
		}
	}
}
