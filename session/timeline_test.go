package session

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWhatStartsATurn(t *testing.T) {
	var (
		typed  = func(text string) Event { return Event{Kind: Prompted, ID: text, Text: text} }
		logged = func(e Event) Event { e.FromTranscript = true; return e }
		call   = func(id string) Event { return Event{Kind: ToolStarted, ID: id, Name: "Bash"} }
		said   = func(text string) Event { return Event{Kind: Said, Text: text} }
		stop   = Event{Kind: TurnEnded, Outcome: Done, Tentative: true}
		woken  = Event{Kind: TurnStarted}
	)
	for name, c := range map[string]struct {
		events []Event
		want   string
	}{
		"both sources":              {[]Event{typed("a"), logged(typed("a")), call("1"), said("ok"), stop, logged(typed("a")), typed("a")}, "a/done/ok/1 a///0"},
		"a blocked stop":            {[]Event{typed("a"), said("no"), stop, {Kind: TurnContinued}, call("1"), said("ok"), stop}, "a/done/ok/1"},
		"an absorbed prompt":        {[]Event{typed("a"), call("1"), typed("b"), logged(typed("b")), call("2"), stop}, "a/done//2"},
		"one that waits for a call": {[]Event{typed("a"), {Kind: Prompted, ID: "a", Text: "b"}, call("1"), stop}, "a/done//1"},
		"a background task":         {[]Event{typed("a"), stop, woken, logged(woken), call("1"), typed("b"), stop}, "a/done//0 /done//1"},
		"a program's prompt":        {[]Event{typed("a"), logged(Event{Kind: Injected, Text: "a"}), stop}, "/done//0"},
		"a prompt with no end":      {[]Event{typed("a"), typed("b"), stop}, "a/interrupted//0 b/done//0"},
		"only words end it":         {[]Event{logged(typed("a")), call("1"), said("ok"), logged(typed("b"))}, "a/done/ok/1 b///0"},
		"a killed process":          {[]Event{typed("a"), call("1"), {Kind: Started}, typed("b")}, "a/interrupted//1 b///0"},
		"a failure":                 {[]Event{typed("a"), {Kind: TurnEnded, Outcome: Failed}, stop, typed("b")}, "a/failed//0 b///0"},
	} {
		var got []string
		for _, turn := range fold(c.events...).Turns {
			got = append(got, fmt.Sprintf("%s/%s/%s/%d", turn.Prompt, turn.Outcome, turn.Reply, turn.Calls))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestALongTimelineKeepsItsNumbers(t *testing.T) {
	const turns = 2000
	var s State
	// The whole journal is read before the transcript, which also has the turns from before the hooks.
	for _, source := range []struct {
		first        int
		isTranscript bool
	}{{100, false}, {1, true}} {
		for n := source.first; n <= turns; n++ {
			id := fmt.Sprint(n)
			for i, e := range []Event{
				{Kind: Prompted, Text: id}, {Kind: ToolStarted, Name: "Bash"},
				{Kind: Replied, Usage: Usage{Input: 1}, Cost: new(Money(n) * Dollar)}, {Kind: Said, Text: id}, {Kind: TurnEnded, Outcome: Done},
			} {
				e.ID, e.FromTranscript, e.At = id, source.isTranscript, epoch.Add(time.Duration(10*n+i)*time.Second)
				s.Apply(e)
			}
		}
	}
	got := s.Summary().Turns
	if len(got) != turnsKept {
		t.Fatalf("kept %d turns", len(got))
	}
	for i, turn := range got {
		n := turns - turnsKept + 1 + i
		if turn.N != n || turn.Prompt != fmt.Sprint(n) || turn.Reply != turn.Prompt || turn.Calls != 1 || *turn.USD != float64(n) ||
			turn.FirstCall.Sub(turn.Began) != time.Second || turn.TurnEnded.Sub(turn.Began) != 4*time.Second {
			t.Fatalf("turn %d is %+v", n, turn)
		}
	}
}
