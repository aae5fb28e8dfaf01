package feed

import (
	"slices"
	"testing"

	"agent-hud/fifo"
	"agent-hud/internal/registry"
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

func TestEachReaderIsEitherAuditedOrHasItsJournalWatched(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	for phase, wantAudits := range map[session.Phase]bool{session.Connecting: true, session.Active: true, session.Waiting: true, session.Idle: false} {
		s := &other{rec: registry.Record{ID: "s"}, summary: session.Summary{ID: "s", Phase: phase}}
		audited := (&others{byID: map[string]*other{"s": s}}).needsAudits(false)
		if watched := slices.Contains(s.paths(), fifo.ForSession("s").Journal()); audited != wantAudits || watched == audited {
			t.Errorf("%s: audited %v, watched %v", phase, audited, watched)
		}
	}
}
