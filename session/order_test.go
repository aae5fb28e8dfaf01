package session

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agent-hud/internal/proptest"
)

// anyHistory draws the events of one session, as hooks and as a transcript tell them.
func anyHistory(t *rapid.T) (hooked, logged []Event) {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "choice") }
	outcome := func() Outcome {
		return Outcome(pick(string(Done), string(Failed), string(Denied), string(Interrupted)))
	}
	at := epoch
	for i := range rapid.IntRange(0, 30).Draw(t, "steps") {
		id, agent := fmt.Sprint("id", i), pick("", "", "a1", "a2")
		tokens := rapid.IntRange(1, 1000).Draw(t, "tokens")
		call := Event{ID: id, Agent: agent, Name: pick("Bash", "Edit"), Text: pick("make", "a.go"), Lookup: Lookup(pick("", "graph"))}
		start, end := call, call
		start.Kind, end.Kind, end.Outcome, end.Edits = ToolStarted, ToolEnded, outcome(), []File{{Path: pick("a.go", "b.go"), Added: tokens}, {Path: "c.go", Removed: 1}}
		reply := Event{Kind: Replied, ID: id, Agent: agent, Model: pick("m1", "m2"), Usage: Usage{Input: tokens}, Cost: new(Money(tokens))}
		whole := reply
		whole.Usage.Output, whole.Cost = 5, new(Money(tokens+5))
		steps := [][]Event{
			{{Kind: Started}}, {{Kind: Closed}}, {{Kind: TurnStarted}}, {start}, {start, end}, {reply, whole},
			{{Kind: Prompted, ID: id, Text: id, Tokens: tokens}},
			{{Kind: TurnEnded, Outcome: outcome(), RunningAgents: &[]string{pick("a1", "a2")}, Tentative: tokens%3 == 0, UnlistedAgents: tokens%5 == 0}},
			{{Kind: TurnContinued}}, {{Kind: Said, Text: id, Outcome: Outcome(pick("", "asked"))}}, {{Kind: Injected, Text: pick("id0", "id1")}},
			{{Kind: JobStarted, ID: pick("a1", "b1"), Text: id}}, {{Kind: JobEnded, ID: pick("a1", "b1"), Outcome: outcome()}},
			{start, {Kind: WaitStarted, Agent: agent, Name: call.Name, Text: id}},
			{{Kind: PhaseReported, Phase: Phase(pick("active", "waiting", "idle")), Text: id}},
			{{Kind: AgentStarted, ID: agent, Name: "Explore"}, {Kind: AgentDescribed, ID: agent, Text: "look", Background: tokens%2 == 0}},
			{{Kind: AgentEnded, ID: agent, Outcome: outcome()}},
			{{Kind: TodosUpdated, ReplacesTodos: tokens%2 == 0, Todos: []Todo{{pick("1", "2"), id, TodoStatus(pick("pending", "completed", "deleted"))}}}},
			{{Kind: ContextGrew, Name: "Bash", Text: id, Tokens: tokens}},
			{{Kind: Compacted, ID: id}},
			{{Kind: SessionUnconfirmed}},
			{{Kind: DialogOpened}},
			{{Kind: HostFigures, Model: "m1", Window: 2000, Figures: &Figures{Cost: new(Money(tokens)), Tokens: tokens, TokensAt: at}}},
			{{Kind: ServerSeen, Name: "s", Outcome: outcome()}},
		}
		for _, e := range steps[rapid.IntRange(0, len(steps)-1).Draw(t, "step")] {
			at = at.Add(time.Duration(rapid.IntRange(0, 2).Draw(t, "pause")) * time.Second)
			witnesses := pick("hook", "log", "both")
			if e.At = at; witnesses != "log" && e.Kind != Replied && e.Kind != ContextGrew {
				hooked = append(hooked, e)
			}
			if e.At, e.FromTranscript = at.Add(-time.Duration(tokens%2)*time.Millisecond), true; witnesses != "hook" {
				logged = append(logged, e)
			}
		}
	}
	return hooked, logged
}

func summaryOf(events []Event) Summary {
	var s State
	for _, e := range events {
		s.Apply(e)
	}
	return s.Summary()
}

func TestOrderAndRepetitionChangeNothing(t *testing.T) {
	seedRapid()
	rapid.Check(t, func(t *rapid.T) {
		hooked, logged := anyHistory(t)
		events := slices.Concat(hooked, logged)
		want := summaryOf(events)
		repeats := rapid.IntRange(0, len(events)).Draw(t, "repeats")
		mixed := rapid.Permutation(slices.Concat(events, events[:repeats/2], events[len(events)-repeats/2:])).Draw(t, "order")
		if got := summaryOf(mixed); !reflect.DeepEqual(got, want) {
			t.Fatalf("in order: %+v\nmixed:    %+v", want, got)
		}
	})
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"v":1,"kind":"quoted","at":"2026-01-01T00:00:00Z","model":"m","window":1,"quote":{"cost":1,"tokens":5,"percent":1e-9}}`))
	f.Add([]byte(`{"v":1,"kind":"tool-ended","outcome":"odd","id":"t","edit":{"path":"a"}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		if e, err := ParseRecord(line); err == nil {
			if sum := summaryOf([]Event{e, e}); sum.Tools.Total() > 1 || sum.Prompts > 1 {
				t.Errorf("counted twice: %+v", sum)
			}
		}
	})
}

func FuzzPreview(f *testing.F) {
	f.Add("curl -u a:b \x1b]0;x\a \u202e\xff")
	f.Fuzz(func(t *testing.T, text string) {
		const secret = "ghp_0123456789abcdefghij"
		if got := Preview(secret + " " + text); got != StripControls(got) || len(got) > previewLimit+len("…") || slices.Equal([]byte(got[:min(len(got), 8)]), []byte(secret[:8])) {
			t.Errorf("got %q", got)
		}
	})
}

func seedRapid() {
	proptest.Seed()
	proptest.Checks(2000)
}
