package claude

import (
	"slices"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

const (
	// rewindPoints is how many messages back a rewind is still noticed.
	rewindPoints = 500
	// noLeaf stands for the leaf in the mark of a rewind.
	noLeaf = "00000000-0000-0000-0000-000000000000"
)

// rewindPoint is the conversation as it was before a message.
type rewindPoint struct {
	Parent uint64 // a hash of its JSON, which is null for the first message
	At     time.Time
	Tokens int
	// Branched is set if the message took the place of another.
	Branched bool
}

// noticeRewind must see a record before the rest of the reader does. A rewind writes nothing. It shows
// when a record takes the place of one of the person's messages, by naming the same parent.
func (t *transcript) noticeRewind(line host.Fields) {
	// The results of parallel calls branch too, and are no rewind.
	if t.Agent != "" || line.Raw("toolUseResult") != nil || slices.ContainsFunc(line.Object("message").Objects("content"), isResult) {
		return
	}
	named := line.Raw("parentUuid")
	if named == nil || isSidechain(line) {
		return
	}
	parent, points := host.Hash(named), t.Points
	i := slices.IndexFunc(points, func(p rewindPoint) bool { return p.Parent == parent })
	if i >= 0 {
		t.Growth = session.GrowthTracker{ContextTokens: points[i].Tokens}
		t.emit(session.Event{Kind: session.Rewound, ID: line.Text("uuid"), BackTo: points[i].At, Tokens: points[i].Tokens})
		points = points[:i]
	}
	if line.Is("type", "user") && !line.Get("isMeta").Bool() {
		points = append(points, rewindPoint{parent, t.At, t.Growth.ContextTokens, i >= 0})
	}
	t.Points = points[max(0, len(points)-rewindPoints):]
}

// isRewindMark reports whether a record is the one that follows the first prompt after a rewind.
func isRewindMark(line host.Fields) bool {
	return line.Is("type", "last-prompt") && line.Is("leafUuid", noLeaf)
}

// rewindMarked handles a rewind that emptied the conversation. The prompt after it
// names the old last record as its parent, so only the mark gives it away.
func (t *transcript) rewindMarked() {
	if n := len(t.Points); n > 0 && !t.Points[n-1].Branched {
		last := t.Points[n-1]
		last.Tokens, last.Branched = 0, true
		t.Growth, t.Points = session.GrowthTracker{}, []rewindPoint{last}
		t.emit(session.Event{Kind: session.Rewound, At: last.At})
	}
}

func isResult(block host.Fields) bool { return block.Is("type", "tool_result") }
