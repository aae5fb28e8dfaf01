package usage

import (
	"strings"
	"testing"

	"agent-hud/history/index"
)

func TestASessionIsFoundByItsWorktree(t *testing.T) {
	s := &index.Session{Name: "Fix totals", Project: "/code/shop"}
	s.Dir = "/trees/木 rounding"
	for words, want := range map[string]bool{"木": true, "shop ROUNDING totals": true, "shop tax": false} {
		if matches(s, strings.Fields(strings.ToLower(words))) != want {
			t.Errorf("%q: want %v", words, want)
		}
	}
}
