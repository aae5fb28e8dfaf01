package registry

import (
	"testing"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

func TestSweepRemovesOnlySessionsThatEndedTwoWeeksAgo(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	self, _ := proc.Self()
	for _, rec := range []Record{{ID: "live", Process: self}, {ID: "dead", Process: proc.ID{PID: self.PID, Namespace: self.Namespace}}} {
		if err := Register(rec); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct{ days, kept int }{{13, 2}, {15, 1}} {
		if err := Sweep(time.Now().AddDate(0, 0, step.days)); err != nil || len(All()) != step.kept {
			t.Errorf("after %d days: %v, %v", step.days, All(), err)
		}
	}
	if live := Live(); len(live) != 1 || live[0].ID != "live" {
		t.Errorf("live: %v", live)
	}
}
