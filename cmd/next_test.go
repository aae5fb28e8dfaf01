package cmd

import (
	"testing"
	"time"

	"agent-hud/session"
)

func TestNextMakesTheRoundAndComesBackToThoseThatStillWait(t *testing.T) {
	now := time.Unix(100, 0)
	seen := map[string]time.Time{"b": now.Add(-time.Second)} // before its wait
	var round string
	for range 6 {
		sessions := []session.Summary{
			{ID: "a", Phase: session.Waiting, Since: time.Unix(100, 0)},
			{ID: "b", Phase: session.Waiting, Since: time.Unix(100, 0)},
			{ID: "c", Phase: session.Idle, Turn: session.Turn{Outcome: session.Asked, TurnEnded: time.Unix(100, 0)}},
			{ID: "d", Phase: session.Active},
		}
		for i, s := range sessions {
			sessions[i] = s.WithSeen(seen[s.ID])
		}
		id := visitOrder(sessions, func(id string) time.Time { return seen[id] })[0].ID
		now = now.Add(time.Second)
		seen[id], round = now, round+id
	}
	if round != "abcaba" {
		t.Errorf("went to %s", round)
	}
}
