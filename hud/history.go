package hud

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"agent-hud/history/usage"
	"agent-hud/theme"
)

const (
	// fewestPast is how many sessions are listed on the shortest screen.
	fewestPast = 3
	// historyMargin is the rows that are left for the notes and the shell's prompt.
	historyMargin = 3
	// widestPast keeps a cost near its name.
	widestPast = 100
)

// PrintHistory writes past sessions, as many as fit in height. A height of 0 means all.
func PrintHistory(w io.Writer, sessions []usage.Past, opts Options, width, height int, now time.Time) error {
	out, s := staticScene(w, opts, now)
	s.width = width
	lines := s.historyList(sessions, height)
	s.width = math.MaxInt // A command is left for the terminal to wrap, so that it can be copied whole.
	_, err := fmt.Fprintln(out, s.paint(lines).content)
	return err
}

func (s scene) historyList(sessions []usage.Past, height int) (lines []line) {
	var unpriced []string
	rows := 0
	for i, past := range sessions {
		entry := s.pastEntry(past)
		for _, l := range entry {
			rows += 1 + max(l.width()-1, 0)/s.width
		}
		if rows++; i > 0 {
			lines = append(lines, nil)
		}
		if height > 0 && i >= fewestPast && rows > height-historyMargin {
			more := fmt.Sprintf("%d older. Add words to narrow the list, or pipe it to see all.", len(sessions)-i)
			lines = append(lines, indent(1, wrap(theme.Muted, more, s.width-2, math.MaxInt, "")...)...)
			break
		}
		lines, unpriced = append(lines, entry...), append(unpriced, past.Unpriced...)
	}
	slices.Sort(unpriced)
	return append(lines, indent(1, s.unpricedNote(slices.Compact(unpriced))...)...)
}

func (s scene) pastEntry(past usage.Past) []line {
	width := min(s.width, widestPast) - 1
	name := styled(theme.Strong, cmp.Or(past.Name, s.th.Unknown))
	var facts []line
	for _, fact := range []string{s.pastTime(past.Ended), past.ShortID, past.ShortProject, past.Branch, past.Host} {
		facts = append(facts, styled(theme.Muted, fact))
	}
	last := styled(theme.Accent, past.Resume)
	if past.Deleted {
		last = styled(theme.Muted, "Deleted: it cannot be resumed").cut(width-2, s.th.Ellipsis)
	}
	details := join(styled(theme.Faint, " "+s.th.Dot+" "), facts...).cut(width-2, s.th.Ellipsis)
	return slices.Concat(indent(1, s.justify(name, s.spent(theme.Text, past.Sum), width)), indent(3, details, last))
}

func (s scene) pastTime(t time.Time) string {
	t = t.In(s.now.Location())
	switch today := usage.DayOf(s.now); {
	case t.IsZero():
		return ""
	case usage.DayOf(t).Equal(today):
		return t.Format("today 15:04")
	case t.Year() == today.Year():
		return t.Format("2 Jan 15:04")
	}
	return t.Format("2 Jan 2006")
}
