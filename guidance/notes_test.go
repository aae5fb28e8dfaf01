package guidance

import (
	"testing"
	"time"

	"agent-hud/cgc"
)

var edited = []cgc.FileDrift{{Path: "a.py", Change: cgc.Modified}, {Path: "b\n\x1b[2J.py", Change: cgc.Added}}

func TestEachNoteIsSaidOnce(t *testing.T) {
	var told Sent
	first, second := time.Unix(1, 0), time.Unix(2, 0)
	for i, step := range []struct {
		note func(cgc.Gate) string
		gate cgc.Gate
		said bool
	}{
		{told.Coverage, cgc.Gate{State: cgc.Indexing}, false},
		{told.Coverage, cgc.Gate{State: cgc.Clean}, true},
		{told.Coverage, cgc.Gate{State: cgc.Drift}, false},
		{told.Steer, cgc.Gate{State: cgc.Drift, StaleSince: first, AutoSync: true}, false},
		{told.Steer, cgc.Gate{State: cgc.Drift, StaleSince: first}, true},
		{told.Steer, cgc.Gate{State: cgc.Drift, StaleSince: first, Drift: edited}, false},
		{told.Steer, cgc.Gate{State: cgc.Drift, StaleSince: second}, true},
		{told.Notice, cgc.ErrNotInstalled.Gate(""), false},
		{told.Notice, cgc.ErrNoIndex.Gate(""), true},
		{told.Notice, cgc.ErrLocked.Gate(""), true},
		{told.Notice, cgc.ErrNoIndex.Gate(""), false},
	} {
		if got := step.note(step.gate); (got != "") != step.said {
			t.Errorf("step %d said %q", i, got)
		}
	}
}
