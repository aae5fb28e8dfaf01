package cgc

import (
	"strings"
	"testing"
)

func TestOnlyACleanGraphAnswersWithoutACaveat(t *testing.T) {
	edited := []FileDrift{{Path: "a.py", Change: Modified}, {Path: "b\n\x1b[2J.py", Change: Added}}
	for _, c := range []struct {
		gate         Gate
		answer, want string
	}{
		{Gate{State: Drift, Drift: edited}, "/shop/a.py", `cites files that changed since indexing: "a.py".`},
		{Gate{State: Syncing, Drift: edited}, "[]", `may lack changes made since indexing to "a.py", "b .py".`},
		{Gate{State: Rebuilding, Drift: edited}, "/shop/a.py", "being written"},
		{Gate{State: Syncing}, "[]", "being written"},
		{Gate{State: Drift, Unverified: true}, "[]", "not verified"},
		{Gate{State: Unknown}, "[]", "not verified"},
	} {
		if got := Caveat(c.gate, c.answer); !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%+v: got %q", c.gate, got)
		}
	}
	if got := Caveat(Gate{State: Clean}, "/shop/a.py"); got != "" {
		t.Errorf("got %q", got)
	}
}
