package notify

import (
	"testing"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

func TestAnUnknownFocusCountsAsOutOfSight(t *testing.T) {
	t.Setenv("PATH", t.TempDir()) // No terminal answers.
	live, _ := proc.Self()
	for _, c := range []struct {
		kind  string
		agent proc.ID
		want  bool
	}{{"ghostty", live, true}, {"iterm2", live, true}, {"windows-terminal", live, true}, {"wezterm", proc.ID{}, false}, {"", live, false}} {
		if got := outOfSight(t.Context(), registry.PaneID{Kind: c.kind}, c.agent); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
