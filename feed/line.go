package feed

import (
	"os"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// publishedLine is the status line as a process that follows every session last made it.
type publishedLine struct {
	Text     string  `json:"text"`
	Follower proc.ID `json:"follower"`
}

// linePath has a directory of its own, so that writing it wakes no pane.
func linePath() string { return store.Path("line", "line.json") }

// Line is session.Line of Sessions. Status bars ask for it all day, so it comes from a follower if one is at work.
func Line() string {
	// A follower touches the file at each audit. One that has frozen does not.
	if info, err := os.Stat(linePath()); err == nil && time.Since(info.ModTime()).Abs() < auditEvery+2*publishEvery {
		if line, err := store.Load[publishedLine](linePath()); err == nil && line.Follower.Alive() {
			return line.Text
		}
	}
	return session.Line(Sessions())
}

// publishLine does nothing unless every session is followed, and withdraws the line while one is still being read.
func (o *others) publishLine() {
	if !o.publishesLine {
		return
	}
	for _, s := range o.byID {
		if s.summary.ID == "" || s.reader != nil && !s.reader.readToEnd && s.reader.loading() {
			_ = os.Remove(linePath())
			o.linePending = true
			return
		}
	}
	o.linePending = false
	self, _ := proc.Self()
	store.Log("line", store.Save(linePath(), publishedLine{session.Line(o.sent), self}))
	_ = os.Chtimes(linePath(), time.Time{}, time.Now())
}
