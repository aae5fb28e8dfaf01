package feed

import (
	"testing"

	"agent-hud/session"
)

func TestOnlyItsOwnTurnIsMarkedAsCut(t *testing.T) {
	r := &callersReader{turn: 2, found: []session.Caller{}, truncated: true}
	for turn, want := range map[int]bool{2: true, 3: false} {
		if got := r.addTo(turn, &session.Changes{}).CallersTruncated; got != want {
			t.Errorf("turn %d: got %v", turn, got)
		}
	}
}
