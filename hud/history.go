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
	// minHistoryEntries is how many sessions are listed on the shortest screen.
	minHistoryEntries = 3
	// historyMargin is the rows that are left for the notes and the shell's prompt.
	historyMargin = 3
	// maxHistoryWidth keeps a cost near its name.
	maxHistoryWidth = 100
	// A session takes entryRows, with the empty one after it. All but the first start at entryIndent.
	entryRows, entryIndent = 4, 3
)

// PrintHistory writes past sessions, as many as fit in height. A height of 0 means all.
func PrintHistory(w io.Writer, sessions []usage.Past, opts Options, width, height int, now time.Time) error {
	out, s := staticScene(w, opts, now)
	s.width = width
	p := printer{out: out, palette: &s.th.Palette}
	var unpriced []string
	rows := 0
	for i, past := range sessions {
		if i > 0 {
			p.print(0, nil)
		}
		title, details, resume := s.historyEntry(past)
		if height > 0 {
			// A command is left for the terminal to wrap, so that it can be copied whole.
			rows += entryRows + (entryIndent+resume.width()-1)/width
			if i >= minHistoryEntries && rows > height-historyMargin {
				more := fmt.Sprintf("%d older. Add words to narrow the list, or pipe it to see all.", len(sessions)-i)
				p.print(1, wrap(theme.Muted, more, width-2, math.MaxInt, "")...)
				break
			}
		}
		p.print(1, title)
		p.print(entryIndent, details, resume)
		unpriced = append(unpriced, past.Unpriced...)
	}
	slices.Sort(unpriced)
	p.print(1, s.unpricedNote(slices.Compact(unpriced))...)
	return p.flush()
}

func (s scene) historyEntry(past usage.Past) (title, details, resume line) {
	width := min(s.width, maxHistoryWidth) - 1
	title = s.justify(styled(theme.Strong, cmp.Or(past.Name, s.th.Unknown)), s.spent(theme.Text, past.Sum), width)
	details = join(styled(theme.Faint, " "+s.th.Dot+" "),
		styled(theme.Muted, s.historyTime(past.Ended)), styled(theme.Muted, past.ShortID), styled(theme.Muted, past.ShortProject),
		styled(theme.Muted, past.Branch), styled(theme.Muted, past.Host))
	resume = styled(theme.Accent, past.Resume)
	if past.Deleted {
		resume = styled(theme.Muted, "Deleted: it cannot be resumed").cut(width-2, s.th.Ellipsis)
	}
	return title, details.cut(width-2, s.th.Ellipsis), resume
}

func (s scene) historyTime(t time.Time) string {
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
