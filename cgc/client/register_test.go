package client

import (
	"os"
	"testing"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/proc/proctest"
	"agent-hud/internal/store"
)

func TestLeaseFromAnotherNamespaceHoldsUntilItLapses(t *testing.T) {
	lease := func() {
		self, _ := proc.Self()
		agent := Agent{Process: self}
		if err := store.Save(leasePath("/shop", agent), Lease{Agent: agent}); err != nil {
			t.Fatal(err)
		}
	}
	wantLeases := func(want int) {
		if got := LiveLeases(); len(got) != want {
			t.Errorf("got %v, want %d", got, want)
		}
	}
	proctest.Contained(t, func() {
		t.Setenv(store.HomeEnv, t.TempDir())
		lease()
	}, func() {
		lease()
		wantLeases(2)
	})
	wantLeases(2)

	old := time.Now().Add(-25 * time.Hour)
	for path := range LiveLeases() {
		if err := os.Chtimes(path, old, old); err != nil {
			t.Fatal(err)
		}
	}
	wantLeases(1)
}
