package hud

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"agent-hud/history/usage"
	"agent-hud/internal/parallel"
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
	// entryBatch is how many sessions are laid out at once, on all cores.
	entryBatch = 512
)

// PrintHistory writes past sessions, as many as fit in height. A height of 0 means all.
func PrintHistory(w io.Writer, sessions []usage.Past, opts Options, width, height int, now time.Time) error {
	out, s := staticScene(w, opts, now)
	s.width = width
	p := printer{out: out, palette: &s.th.Palette}
	shown := sessions[:s.entriesFitting(sessions, height)]
	var gap []line
	for batch := range slices.Chunk(shown, entryBatch) {
		for _, entry := range parallel.Map(batch, s.historyEntry) {
			p.print(0, gap...)
			p.print(1, entry.title)
			p.print(entryIndent, entry.details, entry.resume)
			gap = []line{nil}
		}
	}
	if older := len(sessions) - len(shown); older > 0 {
		more := fmt.Sprintf("%d older. Add words to narrow the list, or pipe it to see all.", older)
		p.print(0, gap...)
		p.print(1, wrap(theme.Muted, more, width-2, math.MaxInt, "")...)
	}
	var unpriced []string
	for _, past := range shown {
		unpriced = append(unpriced, past.Unpriced...)
	}
	slices.Sort(unpriced)
	p.print(1, s.unpricedNote(slices.Compact(unpriced))...)
	return p.flush()
}

// entriesFitting is how many of the sessions to list on a screen of this height.
func (s scene) entriesFitting(sessions []usage.Past, height int) int {
	rows := 0
	for i := 0; i < len(sessions) && height > 0; i++ {
		// A command is left for the terminal to wrap, so that it can be copied whole.
		rows += entryRows + (entryIndent+s.historyEntry(sessions[i]).resume.width()-1)/s.width
		if i >= minHistoryEntries && rows > height-historyMargin {
			return i
		}
	}
	return len(sessions)
}

// entryLines is one session in the list.
type entryLines struct{ title, details, resume line }

func (s scene) historyEntry(past usage.Past) entryLines {
	width := min(s.width, maxHistoryWidth) - 1
	title := s.justify(styled(theme.Strong, cmp.Or(past.Name, s.th.Unknown)), s.spent(theme.Text, past.Sum), width)
	details := join(styled(theme.Faint, " "+s.th.Dot+" "),
		styled(theme.Muted, s.historyTime(past.Ended)), styled(theme.Muted, past.ShortID), styled(theme.Muted, past.ShortProject),
		styled(theme.Muted, past.Branch), styled(theme.Muted, past.Host))
	resume := styled(theme.Accent, past.Resume)
	if past.Deleted {
		resume = styled(theme.Muted, "Deleted: it cannot be resumed").cut(width-2, s.th.Ellipsis)
	}
	return entryLines{title, details.cut(width-2, s.th.Ellipsis), resume}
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
