package claude

import (
	"fmt"
	"path/filepath"
	"testing"

	"agent-hud/host/hosttest"
	"agent-hud/internal/proc"
)

// This test's own command line has "claude" in it, as that of `agent-hud install claude` does.
func TestAFileLeftByAnEarlierProcessIsNoRunningAgent(t *testing.T) {
	self, err := proc.Self()
	if err != nil {
		t.Fatal(err)
	}
	for start, want := range map[uint64][]proc.ID{self.Start: {self}, self.Start - 1: {}} {
		hosttest.Append(t, filepath.Join(scratchHome(t), ".claude", "sessions", fmt.Sprint(self.PID, ".json")),
			fmt.Sprintf(`{"pid":%d,"sessionId":"s","cwd":"/","procStart":"%d"}`, self.PID, start))
		hosttest.Equal(t, "the running agents", Host{}.Check().Running, want)
	}
}
