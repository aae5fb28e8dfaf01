package notify

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agent-hud/session"
)

func TestTheEndOfALongTurnIsToldOnce(t *testing.T) {
	type step struct {
		after time.Duration
		event session.Event
	}
	var (
		prompt   = session.Event{Kind: session.Prompted}
		busy     = session.Event{Kind: session.PhaseReported, Phase: session.Active}
		idle     = session.Event{Kind: session.PhaseReported, Phase: session.Idle}
		stop     = session.Event{Kind: session.TurnEnded, Outcome: session.Done, Tentative: true}
		end      = session.Event{Kind: session.TurnEnded, Outcome: session.Done}
		blocked  = session.Event{Kind: session.TurnContinued}
		refusal  = session.Event{Kind: session.TurnEnded, Outcome: session.Failed, Text: "429 rate limit"}
		launch   = session.Event{Kind: session.AgentStarted, ID: "a"}
		report   = session.Event{Kind: session.AgentEnded, ID: "a", Outcome: session.Done}
		followUp = session.Event{Kind: session.TurnStarted}
	)
	const long, moment, finished = 2 * time.Minute, 300 * time.Millisecond, "web has finished, after "
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"a quick hook":             {[]step{{0, busy}, {long, stop}, {moment, end}, {moment, idle}}, finished + "2m"},
		"no status file":           {[]step{{long, stop}, {moment, end}}, finished + "2m"},
		"a slow hook":              {[]step{{0, busy}, {long, stop}, {time.Minute, end}, {moment, idle}}, finished + "3m"},
		"a slow hook that blocks":  {[]step{{0, busy}, {long, stop}, {time.Minute, blocked}, {time.Minute, stop}, {moment, idle}}, finished + "4m"},
		"a subagent, then a reply": {[]step{{moment, launch}, {moment, end}, {long, report}, {moment, followUp}, {moment, end}}, finished + "2m"},
		"a failure":                {[]step{{0, busy}, {long, refusal}, {moment, idle}}, "web has failed: 429 rate limit"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var state session.State
			var watcher Watcher
			var sent []string
			for _, s := range append([]step{{0, prompt}}, c.steps...) {
				time.Sleep(s.after)
				s.event.At = time.Now()
				state.Apply(s.event)
				sum := state.Summary()
				sum.Cwd = "/web"
				watcher.see([]session.Summary{sum}, func(_ session.Summary, text string) error {
					sent = append(sent, text)
					return nil
				})
			}
			time.Sleep(time.Hour)
			if synctest.Wait(); !slices.Equal(sent, []string{c.want}) {
				t.Errorf("%s: sent %q, want %q", name, sent, c.want)
			}
		})
	}
}
