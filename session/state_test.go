package session

import (
	"testing"
	"time"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// fold applies events a second apart.
func fold(events ...Event) Summary {
	var s State
	for i, e := range events {
		e.At = epoch.Add(time.Duration(i) * time.Second)
		s.Apply(e)
	}
	return s.Summary()
}

func TestPhases(t *testing.T) {
	var (
		start     = Event{Kind: Started}
		prompt    = Event{Kind: Prompted}
		bash      = Event{Kind: ToolStarted, ID: "t1", Name: "Bash"}
		bashDone  = Event{Kind: ToolEnded, ID: "t1", Outcome: Done}
		read      = Event{Kind: ToolStarted, ID: "t2", Name: "Read"}
		readDone  = Event{Kind: ToolEnded, ID: "t2", Outcome: Done}
		ask       = Event{Kind: WaitStarted, Name: "Bash", Text: "why"}
		stop      = Event{Kind: TurnEnded, Outcome: Done}
		escape    = Event{Kind: TurnEnded, Outcome: Interrupted}
		busy      = Event{Kind: PhaseReported, Phase: Active}
		dialog    = Event{Kind: DialogOpened}
		helper    = Event{Kind: AgentStarted, ID: "a1"}
		detached  = Event{Kind: AgentDescribed, ID: "a1", Background: true}
		helped    = Event{Kind: AgentEnded, ID: "a1", Outcome: Done}
		helperAsk = Event{Kind: WaitStarted, Agent: "a1", Text: "helper"}
	)
	for name, c := range map[string]struct {
		events []Event
		phase  Phase
		reason string
	}{
		"nothing yet":                     {nil, Connecting, ""},
		"started":                         {[]Event{start}, Idle, ""},
		"prompted":                        {[]Event{start, prompt}, Active, ""},
		"stopped":                         {[]Event{start, prompt, stop}, Idle, ""},
		"asked":                           {[]Event{prompt, bash, ask}, Waiting, "why"},
		"asked while another call ends":   {[]Event{prompt, read, bash, ask, readDone}, Waiting, "why"},
		"approved, and the tool is slow":  {[]Event{prompt, bash, ask, busy}, Active, ""},
		"approved, with no word of it":    {[]Event{prompt, bash, ask, bashDone}, Active, ""},
		"refused":                         {[]Event{prompt, bash, ask, escape}, Idle, "interrupted"},
		"a question only the host knows":  {[]Event{prompt, {Kind: PhaseReported, Phase: Waiting, Text: "input"}}, Waiting, "input"},
		"a dialog holds up a call":        {[]Event{prompt, busy, bash, dialog}, Waiting, "a dialog is open"},
		"and is closed":                   {[]Event{prompt, busy, bash, dialog, busy}, Active, ""},
		"and leads to a question":         {[]Event{prompt, busy, bash, dialog, {Kind: PhaseReported, Phase: Waiting, Text: "input"}}, Waiting, "input"},
		"a dialog outlasts the turn":      {[]Event{prompt, busy, {Kind: TurnEnded, Outcome: Done, Tentative: true}, dialog}, Active, ""},
		"an API error":                    {[]Event{prompt, {Kind: TurnEnded, Outcome: Failed, Text: "API error"}, stop}, Idle, "API error"},
		"a good turn after a bad one":     {[]Event{prompt, escape, prompt, stop}, Idle, ""},
		"a subagent outlasts the turn":    {[]Event{prompt, helper, detached, stop}, Active, ""},
		"and then ends":                   {[]Event{prompt, helper, detached, stop, helped}, Idle, ""},
		"and is sent more work":           {[]Event{prompt, helper, stop, helped, helper}, Active, ""},
		"its question outlasts the turn":  {[]Event{prompt, helper, helperAsk, stop}, Waiting, "helper"},
		"Esc spares a background agent":   {[]Event{prompt, helper, detached, escape}, Active, ""},
		"Esc ends a foreground agent":     {[]Event{prompt, helper, escape}, Idle, "interrupted"},
		"an agent that left the roster":   {[]Event{prompt, helper, detached, {Kind: TurnEnded, Outcome: Done, RunningAgents: &[]string{}}}, Idle, ""},
		"closed":                          {[]Event{start, prompt, bash, ask, {Kind: Closed}}, Ended, ""},
		"resumed after dying in the work": {[]Event{start, prompt, helper, bash, ask, start}, Idle, ""},
	} {
		if got := fold(c.events...); got.Phase != c.phase || got.Reason != c.reason {
			t.Errorf("%s: %s %q, want %s %q", name, got.Phase, got.Reason, c.phase, c.reason)
		}
	}
}

func TestLongSessionCountsAllAndKeepsLittle(t *testing.T) {
	events := []Event{{Kind: ToolStarted, ID: "slow", Name: "Bash"}}
	for i := range 5000 {
		id := time.Duration(i).String()
		events = append(events, Event{Kind: ToolStarted, ID: id, Name: "Read"}, Event{Kind: ToolEnded, ID: id, Outcome: Failed})
	}
	got := fold(events...).Tools
	if got.Total() != 5001 || got.Failed != 5000 || got.Running != 1 || len(got.Recent) != recentCalls+1 {
		t.Errorf("%d calls, %d failed, %d running, %d in detail", got.Total(), got.Failed, got.Running, len(got.Recent))
	}
}

func TestAHooksCountOfLinesOutranksATranscripts(t *testing.T) {
	hook := Event{Kind: ToolEnded, ID: "t", Name: "write", Outcome: Done, Edits: []File{{Path: "a", Added: 1, Removed: 2}}}
	transcript := hook
	transcript.FromTranscript, transcript.Edits = true, []File{{Path: "a", Added: 9}}
	for _, events := range [][]Event{{hook, transcript}, {transcript, hook}, {transcript, hook, hook}} {
		if files := fold(events...).Files; len(files) != 1 || files[0].Added != 1 || files[0].Removed != 2 {
			t.Errorf("got %+v, want +1 -2", files)
		}
	}
}

func TestACallIsMarkedIfAWaitBeganDuringIt(t *testing.T) {
	start := func(id string) Event { return Event{Kind: ToolStarted, ID: id, Name: "Bash"} }
	end := func(id string) Event { return Event{Kind: ToolEnded, ID: id, Outcome: Done} }
	for _, ask := range []Event{{Kind: WaitStarted}, {Kind: PhaseReported, Phase: Waiting}} {
		sum := fold(start("before"), end("before"), start("asks"), ask, end("asks"), start("after"), end("after"))
		for _, call := range sum.Tools.Recent {
			if call.Waited != (call.ID == "asks") {
				t.Errorf("with %s, Waited is %v for the call %q", ask.Kind, call.Waited, call.ID)
			}
		}
	}
}
