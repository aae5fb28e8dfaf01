package guidance

import (
	"testing"
	"time"

	"agent-hud/cgc"
)

var edited = []cgc.FileDrift{{Path: "a.py", Change: cgc.Modified}, {Path: "b\n\x1b[2J.py", Change: cgc.Added}}

func TestEachNoteIsSaidOnce(t *testing.T) {
	var sent SentNotes
	first, second := time.Unix(1, 0), time.Unix(2, 0)
	for i, step := range []struct {
		note func(cgc.Gate) string
		gate cgc.Gate
		said bool
	}{
		{sent.CoverageNote, cgc.Gate{State: cgc.Indexing}, false},
		{sent.CoverageNote, cgc.Gate{State: cgc.Clean}, true},
		{sent.CoverageNote, cgc.Gate{State: cgc.Drift}, false},
		{sent.DriftNote, cgc.Gate{State: cgc.Drift, StaleSince: first, AutoSync: true}, false},
		{sent.DriftNote, cgc.Gate{State: cgc.Drift, StaleSince: first}, true},
		{sent.DriftNote, cgc.Gate{State: cgc.Drift, StaleSince: first, Drift: edited}, false},
		{sent.DriftNote, cgc.Gate{State: cgc.Drift, StaleSince: second}, true},
		{sent.UserNotice, cgc.ErrNotInstalled.Gate(""), false},
		{sent.UserNotice, cgc.ErrNoIndex.Gate(""), true},
		{sent.UserNotice, cgc.ErrLocked.Gate(""), true},
		{sent.UserNotice, cgc.ErrNoIndex.Gate(""), false},
	} {
		if got := step.note(step.gate); (got != "") != step.said {
			t.Errorf("step %d said %q", i, got)
		}
	}
}
