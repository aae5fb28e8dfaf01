package attach

import (
	"os"
	"testing"
	"time"

	"agent-hud/internal/proc/proctest"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

func TestAgentInAnotherNamespaceAsksForNoSecondPane(t *testing.T) {
	rec := registry.Record{ID: "s1", Attended: true, Terminal: registry.PaneID{Kind: "teletype"}}
	slot := Slot(rec.Terminal.Key())
	proctest.Contained(t, func() {
		t.Setenv(store.HomeEnv, t.TempDir())
		check(t, os.MkdirAll(slot.path(""), store.DirMode))
		claim, err := slot.Claim()
		check(t, err)
		t.Cleanup(claim.Release)
	}, func() {
		if rec.Process = sleeper(t); asksForPane(rec, 0) {
			t.Error("asked for a second pane")
		}
		check(t, os.Remove(slot.path("pane.lock"))) // It is now free, as when the pane is killed.
		if !asksForPane(rec, time.Minute) {
			t.Error("a pane that died did not come back")
		}
	})
}
