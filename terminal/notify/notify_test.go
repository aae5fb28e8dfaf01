package notify

import (
	"testing"
	"time"

	"agent-hud/session"
)

func TestAShortOrUnfinishedTurnIsNotToldOf(t *testing.T) {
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
		if got := message(sessionState{cameFrom: c.from, workBegan: began}, session.Summary{Cwd: "/web", Phase: c.to, Since: began.Add(c.after)}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAMessageHasTheNameAndTheReason(t *testing.T) {
	began := time.Unix(0, 0)
	for want, s := range map[string]session.Summary{
		"Tax (web) needs you: allow Bash: make":        {Phase: session.Waiting, Reason: "allow Bash: make"},
		"Tax (web) asks: Round up?":                    {Phase: session.Idle, Since: began, Turn: session.Turn{Outcome: session.Asked, Reply: "Round up?"}},
		"Tax (web) has failed: died":                   {Phase: session.Ended, Since: began, Turn: session.Turn{Outcome: session.Failed, Error: "died"}},
		"Tax (web) has finished, after 60m: All pass.": {Phase: session.Idle, Since: began.Add(time.Hour), Turn: session.Turn{Outcome: session.Done, Reply: "All pass."}},
	} {
		s.Name, s.Cwd = "Tax", "/web"
		if got := message(sessionState{cameFrom: session.Active, workBegan: began}, s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
