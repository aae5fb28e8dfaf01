package feed

import (
	"testing"

	"agent-hud/session"
)

func TestANewTurnNeverShowsTheChangesOfTheLast(t *testing.T) {
	last := &session.Changes{Exact: true, Files: []session.ChangedFile{{Path: "cart.go"}}}
	read := onDisk{turn: last, session: last, turnNumber: 1}
	during := func(n, calls int) *session.Changes {
		return read.ofLatestTurn(session.Summary{Turns: []session.TurnRecord{{N: n, Calls: calls}}})
	}
	if got := during(1, 3); got != last {
		t.Errorf("the turn that was read has %+v", got)
	}
	if got := during(2, 0); got == nil || len(got.Files) > 0 {
		t.Errorf("a turn with no call has %+v", got)
	}
	if got := during(2, 1); got != nil {
		t.Errorf("a turn that is not read yet has %+v", got)
	}
}
