package guidance

import (
	"strings"
	"testing"
	"time"

	"agent-hud/cgc"
)

var edited = []cgc.FileDrift{{Path: "a.py", Change: cgc.Modified}, {Path: "b\n\x1b[2J.py", Change: cgc.Added}}

func TestOnlyACleanGraphAnswersWithoutACaveat(t *testing.T) {
	for _, c := range []struct {
		gate         cgc.Gate
		answer, want string
	}{
		{cgc.Gate{State: cgc.Drift, Drift: edited}, "/shop/a.py", `cites files that changed since indexing: "a.py".`},
		{cgc.Gate{State: cgc.Syncing, Drift: edited}, "[]", `may lack changes made since indexing to "a.py", "b .py".`},
		{cgc.Gate{State: cgc.Rebuilding, Drift: edited}, "/shop/a.py", "being written"},
		{cgc.Gate{State: cgc.Syncing}, "[]", "being written"},
		{cgc.Gate{State: cgc.Drift, Unverified: true}, "[]", "not verified"},
		{cgc.Gate{State: cgc.Unknown}, "[]", "not verified"},
	} {
		if got := Caveat(c.gate, c.answer); !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%+v: got %q", c.gate, got)
		}
	}
	if got := Caveat(cgc.Gate{State: cgc.Clean}, "/shop/a.py"); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestEachNoteIsSaidOnce(t *testing.T) {
	var told Told
	first, second := time.Unix(1, 0), time.Unix(2, 0)
	for i, step := range []struct {
		note func(cgc.Gate) string
		gate cgc.Gate
		said bool
	}{
		{told.Coverage, cgc.Gate{State: cgc.Indexing}, false},
		{told.Coverage, cgc.Gate{State: cgc.Clean}, true},
		{told.Coverage, cgc.Gate{State: cgc.Drift}, false},
		{told.Steer, cgc.Gate{State: cgc.Drift, StaleSince: first, Mending: true}, false},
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
