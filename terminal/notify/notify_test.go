package notify

import (
	"testing"
	"time"

	"agent-hud/session"
)

func TestOnlyAWaitOrTheEndOfALongTurnNotifies(t *testing.T) {
	began := time.Unix(0, 0)
	for _, c := range []struct {
		from, to session.Phase
		after    time.Duration
		want     string
	}{
		{session.Active, session.Waiting, time.Second, "web needs you"},
		{session.Active, session.Idle, 5 * time.Minute, "web has finished, after 5m"},
		{session.Active, session.Idle, 59 * time.Second, ""},
		{session.Waiting, session.Idle, time.Hour, ""},
		{session.Active, session.Ended, time.Hour, ""},
	} {
		if got := message(sessionState{phase: c.from, workBegan: began}, session.Summary{Cwd: "/web", Phase: c.to, Since: began.Add(c.after)}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
