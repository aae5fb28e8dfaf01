package hud

import (
	"strings"
	"testing"
)

func TestAnUncertainCountOfChangesIsARange(t *testing.T) {
	snap := smallSnapshot()
	snap.Git.Changed, snap.Git.MaybeChanged, snap.Git.Ahead = 0, 2, 0
	for width, want := range map[int]string{28: "0-2 changed", 60: "0-2 changed"} {
		if got := sceneOf(snap, unstyled(), width, 0).overview().content; !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
