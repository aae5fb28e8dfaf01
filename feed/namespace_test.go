package feed_test

import (
	"testing"

	"agent-hud/feed"
	"agent-hud/internal/proc/proctest"
	"agent-hud/session"
)

func TestAgentOutsideTheContainerIsNotEnded(t *testing.T) {
	proctest.Contained(t, func() { newAgent(t).start() }, func() {
		sessions := feed.Sessions()
		if len(sessions) != 1 {
			t.Fatalf("sessions: %v", sessions)
		}
		equal(t, "phase", snapshotOf(sessions[0].ID).Session.Phase, session.Idle)
	})
}
