package hud

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agent-hud/session"
)

const (
	captureInterval = time.Second
	// screenLimit is the most bytes of a screen that are kept, from its end.
	screenLimit = 1 << 18
)

// screenVersion changes when the selected session's screen probably has.
type screenVersion struct {
	id    string
	phase session.Phase
	since int64
	calls int
}

// captureState decides when to read the selected agent's screen. One read runs at a time.
type captureState struct {
	version screenVersion
	// count numbers the reads, so that a timer from an earlier one is ignored.
	count        int
	due, running bool
	// settled is set once this version has been read again: an agent updates its screen just after its hook runs.
	settled bool
	// blurred is set while the inbox lacks the focus, and so may be out of sight.
	blurred bool
}

type (
	screenMsg struct {
		id    string
		lines []string
	}
	// captureDueMsg carries the number of the read that set the timer.
	captureDueMsg int
)

func (m *inboxModel) captureIfDue() tea.Cmd {
	o, c, control := m.selection(), &m.capture, m.opts.Control
	if version := (screenVersion{o.ID, o.Phase, o.Since.UnixNano(), o.Tools.Total()}); version != c.version {
		if o.ID != c.version.id || o.Phase == session.Ended {
			m.screen = nil
		}
		c.version, c.due, c.settled = version, true, false
	}
	// The terminal of an agent that has ended belongs to something else.
	if !c.due || c.running || o.ID == "" || o.Phase == session.Ended {
		return nil
	}
	c.due, c.running, c.count = false, true, c.count+1
	return func() tea.Msg {
		text, err := control.Screen(o.ID)
		if err != nil {
			text = ""
		}
		return screenMsg{o.ID, screenLines(text)}
	}
}

func (m *inboxModel) onScreen(msg screenMsg) tea.Cmd {
	o, c := m.selection(), &m.capture
	if c.running = false; msg.id != o.ID || o.Phase == session.Ended {
		return nil
	}
	m.screen = msg.lines
	if live := o.Phase == session.Active && len(msg.lines) > 0 && !c.blurred; c.settled && !live {
		return nil
	}
	count := c.count
	return tea.Tick(captureInterval, func(time.Time) tea.Msg { return captureDueMsg(count) })
}

func (m *inboxModel) onCaptureDue(msg captureDueMsg) {
	if c := &m.capture; int(msg) == c.count {
		c.due, c.settled = true, true
	}
}

// screenLines masks a screen, and drops its blank lines but for one between paragraphs.
func screenLines(text string) (lines []string) {
	if len(text) > screenLimit {
		_, text, _ = strings.Cut(text[len(text)-screenLimit:], "\n")
	}
	gap := false
	for l := range strings.Lines(session.Scrub(text)) {
		if l = strings.TrimRight(strings.ReplaceAll(l, "\t", "    "), " \u00a0\n"); l == "" {
			gap = len(lines) > 0
			continue
		}
		if gap {
			lines = append(lines, "")
		}
		lines, gap = append(lines, l), false
	}
	return lines
}
