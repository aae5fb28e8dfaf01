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
		{Gate{Root: "/shop", State: Drift, Drift: edited}, "/shop/a.py", `cites files that changed since indexing: "a.py".`},
		{Gate{Root: "/shop", State: Drift, Drift: edited}, "data.py:1\na.py:3 text", `cites files that changed since indexing: "a.py".`},
		{Gate{Root: "/shop", State: Drift, Drift: edited}, "Does not parse: a.py.", `cites files that changed since indexing: "a.py".`},
		{Gate{Root: "/shop", State: Drift, Drift: edited}, "data.py:1 lib/a.py:2 a.pyi:3 /shop/lib/a.py /blog/a.py", "may lack changes"},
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
