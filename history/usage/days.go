package usage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Days is a span of calendar days, with both ends. A zero end is open.
//
// A day is held as its midnight in UTC, whatever the zone. A local midnight would not do: where the clocks
// change at that hour, a day has none, or two.
type Days struct{ First, Last time.Time }

// DayOf is the calendar day that t has in its own zone.
func DayOf(t time.Time) time.Time { return date(t.Date()) }

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func mondayOf(day time.Time) time.Time { return latest(time.Monday, day) }

// latest is the last such weekday up to and including day.
func latest(weekday time.Weekday, day time.Time) time.Time {
	return day.AddDate(0, 0, -(int(day.Weekday()-weekday)+7)%7)
}

func (d Days) has(day time.Time) bool {
	return (d.First.IsZero() || !day.Before(d.First)) && (d.Last.IsZero() || !day.After(d.Last))
}

// outerBounds are two moments that enclose these days in every zone.
func (d Days) outerBounds() (since, until time.Time) {
	if !d.First.IsZero() {
		since = d.First.AddDate(0, 0, -1)
	}
	if !d.Last.IsZero() {
		until = d.Last.AddDate(0, 0, 2)
	}
	return since, until
}

// ParseRange reads --since and --until, either of which may be empty. Each includes all the days that it names.
func ParseRange(since, until string, now time.Time) (Days, error) {
	var days Days
	if since != "" {
		named, err := parseDays(since, DayOf(now))
		if err != nil {
			return days, fmt.Errorf("--since: %w", err)
		}
		days.First = named.First
	}
	if until != "" {
		named, err := parseDays(until, DayOf(now))
		if err != nil {
			return days, fmt.Errorf("--until: %w", err)
		}
		days.Last = named.Last
	}
	if !days.Last.IsZero() && days.Last.Before(days.First) {
		return days, fmt.Errorf("--since is %s, which is after --until, %s", days.First.Format(time.DateOnly), days.Last.Format(time.DateOnly))
	}
	return days, nil
}

// parseDays reads a day, a week, a month or a year as a person might type it.
func parseDays(text string, today time.Time) (Days, error) {
	words := dateWords(text)
	if days, ok := relativeDays(words, today); ok {
		return days, nil
	}
	switch meanings := calendarDays(words, today); len(meanings) {
	case 0:
		return Days{}, fmt.Errorf(`%q is not a date; try 2026-12-31, "dec 31", yesterday, monday, "last week" or 7d`, text)
	case 1:
		return meanings[0], nil
	default:
		return Days{}, fmt.Errorf("%q could be %s or %s; write one of those", text,
			meanings[0].First.Format(time.DateOnly), meanings[1].First.Format(time.DateOnly))
	}
}

// dateWords splits text into runs of digits and runs of letters, in lower case, without the words that add nothing.
func dateWords(text string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range strings.ToLower(text) {
		if unicode.IsDigit(r) != unicode.IsDigit(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-–/.,_", r) })
	return slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"st", "nd", "rd", "th", "of", "the"}, word)
	})
}

// unit is a length of time on the calendar.
type unit int

const (
	day unit = iota
	week
	month
	year
)

// parseUnit refuses a bare m, which could be minutes.
func parseUnit(word string) (unit, bool) {
	switch word {
	case "d", "day", "days":
		return day, true
	case "w", "wk", "week", "weeks":
		return week, true
	case "mo", "month", "months":
		return month, true
	case "y", "yr", "year", "years":
		return year, true
	}
	return 0, false
}

// around is the whole day, week, month or year that holds a day.
func (u unit) around(d time.Time) Days {
	switch u {
	case week:
		return Days{mondayOf(d), mondayOf(d).AddDate(0, 0, 6)}
	case month:
		return Days{date(d.Year(), d.Month(), 1), date(d.Year(), d.Month()+1, 0)}
	case year:
		return Days{date(d.Year(), time.January, 1), date(d.Year(), time.December, 31)}
	default:
		return Days{d, d}
	}
}

// before is the day n units before d. A month before 31 March is the last day of February.
func (u unit) before(d time.Time, n int) time.Time {
	switch u {
	case week:
		return d.AddDate(0, 0, -7*n)
	case month:
		last := date(d.Year(), d.Month()-time.Month(n)+1, 0)
		return date(last.Year(), last.Month(), min(d.Day(), last.Day()))
	case year:
		return month.before(d, 12*n)
	default:
		return d.AddDate(0, 0, -n)
	}
}

// relativeDays reads the forms that count back from today.
func relativeDays(words []string, today time.Time) (Days, bool) {
	take := func(choices ...string) bool {
		found := len(words) > 1 && slices.Contains(choices, words[0])
		if found {
			words = words[1:]
		}
		return found
	}
	this, last := take("this"), take("last", "past")
	if len(words) == 0 {
		return Days{}, false
	} else if len(words) > 1 {
		return countedDays(words, today)
	}
	if u, ok := parseUnit(words[0]); ok && last {
		return u.around(u.before(today, 1)), true
	} else if ok && this {
		return u.around(today), true
	}
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if len(words[0]) < 3 || !strings.HasPrefix(strings.ToLower(weekday.String()), words[0]) {
			continue
		} else if last {
			today = day.before(today, 1)
		}
		return day.around(latest(weekday, today)), true
	}
	switch words[0] {
	case "today", "now":
		return day.around(today), true
	case "yesterday":
		return day.around(day.before(today, 1)), true
	}
	return Days{}, false
}

// largestCount keeps the arithmetic of dates from overflowing.
const largestCount = 100_000

// countedDays reads "3 days ago", which is one day, and "7d", which is seven days that end with today.
func countedDays(words []string, today time.Time) (Days, bool) {
	n, err := strconv.Atoi(words[0])
	if words[0] == "a" {
		n, err = 1, nil
	}
	u, ok := parseUnit(words[1])
	if err != nil || !ok || n > largestCount {
		return Days{}, false
	}
	if slices.Equal(words[2:], []string{"ago"}) {
		return day.around(u.before(today, n)), true
	}
	// First is for --since. Last is for --until, where 7d means seven days ago, so it comes before First.
	return Days{u.before(today, n).AddDate(0, 0, 1), u.before(today, n)}, len(words) == 2 && n > 0
}

// These tell a year from other runs of digits, such as 1231 or the start of 260101.
const earliestYear, latestYear = 1970, 2199

// calendarDays returns each different span that a date could name.
func calendarDays(words []string, today time.Time) (meanings []Days) {
	text := strings.Replace(strings.Join(words, " ")+" ", "sept ", "sep ", 1)
	layouts := []struct {
		unit  unit
		forms []string
	}{
		{day, []string{"2006 1 2", "20060102", "2 1 2006", "1 2 2006", "Jan 2 2006", "2 Jan 2006", "2006 Jan 2", "Jan 2", "2 Jan", "2 1", "1 2"}},
		{month, []string{"2006 1", "200601", "1 2006", "Jan 2006", "2006 Jan", "Jan"}},
		{year, []string{"2006"}},
	}
	for _, layout := range layouts {
		for _, form := range layout.forms {
			d, ok := parseForm(form+" ", text, today)
			if days := layout.unit.around(d); ok && !slices.Contains(meanings, days) {
				meanings = append(meanings, days)
			}
		}
	}
	return meanings
}

// parseForm reads text in one layout, with the month's name short or long. A date with no year is the latest up to the end
// of this month.
func parseForm(form, text string, today time.Time) (time.Time, bool) {
	if !strings.Contains(form, "2006") {
		const longestLeapGap = 8
		for y := today.Year(); y >= today.Year()-longestLeapGap; y-- {
			if d, ok := parseForm(form+"2006", text+strconv.Itoa(y), today); ok && !d.After(month.around(today).Last) {
				return d, true
			}
		}
		return time.Time{}, false
	}
	d, err := time.Parse(form, text)
	if err != nil {
		d, err = time.Parse(strings.Replace(form, "Jan", "January", 1), text)
	}
	return d, err == nil && d.Year() >= earliestYear && d.Year() <= latestYear
}
