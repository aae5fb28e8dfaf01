package feed

import (
	"testing"

	"agent-hud/internal/store"
	"agent-hud/session"
)

func TestAFirstTurnIsPassedOnAtOnceThoughTheAgentWasAlreadyAtWork(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	busy := &other{summary: session.Summary{ID: "s", Phase: session.Active}}
	o := others{byID: map[string]*other{"s": busy}, lists: make(chan []session.Summary, 1)}
	o.send()
	busy.summary.Turns = []session.TurnRecord{{N: 1}}
	o.send()
	if list := <-o.lists; len(list[0].Turns) != 1 {
		t.Errorf("the list has %+v", list)
	}
}
