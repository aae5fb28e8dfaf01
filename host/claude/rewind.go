package claude

import (
	"bytes"
	"slices"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

const (
	// rewindPoints is how many messages back a rewind is still noticed.
	rewindPoints = 500
	// maxParentLength is well above a UUID's.
	maxParentLength = 64
)

// rewindPoint is the conversation as it was before a message.
type rewindPoint struct {
	Parent []byte // as JSON, so that the first message has null
	At     time.Time
	Tokens int
}

// noticeRewind must see a record before the rest of the reader does. A rewind writes nothing. It shows
// when a record takes the place of one of the person's messages, by naming the same parent.
func (t *transcript) noticeRewind(line host.Fields) {
	// The results of parallel calls branch too, and are no rewind.
	if t.Agent != "" || line.Raw("toolUseResult") != nil || slices.ContainsFunc(line.Object("message").Objects("content"), isResult) {
		return
	}
	parent, points := line.Raw("parentUuid"), t.Points
	if parent == nil || len(parent) > maxParentLength || line.Get("isSidechain").Bool() {
		return
	}
	if i := slices.IndexFunc(points, func(p rewindPoint) bool { return bytes.Equal(p.Parent, parent) }); i >= 0 {
		t.Growth = session.GrowthTracker{ContextTokens: points[i].Tokens}
		t.emit(session.Event{Kind: session.Rewound, ID: line.Text("uuid"), BackTo: points[i].At, Tokens: points[i].Tokens})
		points = points[:i]
	}
	if line.Is("type", "user") && !line.Get("isMeta").Bool() {
		points = append(points, rewindPoint{bytes.Clone(parent), t.At, t.Growth.ContextTokens})
	}
	t.Points = points[max(0, len(points)-rewindPoints):]
}

func isResult(block host.Fields) bool { return block.Is("type", "tool_result") }
