package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/host/hosttest"
	"agent-hud/session"
	"agent-hud/session/price"
)

// copyOf makes a directory of Codex's from a recording, and lists its rollouts, oldest first.
func copyOf(t *testing.T, recording string) (home string, rollouts []host.PastSession) {
	t.Setenv("AGENT_HUD_HOME", t.TempDir())
	home = t.TempDir()
	check(t, os.CopyFS(home, os.DirFS(filepath.Join("testdata", recording))))
	return home, list(t, home)
}

func list(t *testing.T, home string) []host.PastSession {
	rollouts, err := Host{}.PastSessions(host.Account{homeEnv: home})
	check(t, err)
	slices.SortFunc(rollouts, func(a, b host.PastSession) int {
		return strings.Compare(threadOf(a.Transcript), threadOf(b.Transcript))
	})
	return rollouts
}

func eventsOf(t *testing.T, source host.Source, kind session.Kind) (events []session.Event) {
	_, err := source.Read(func(e session.Event) {
		if e.Kind == kind {
			events = append(events, e)
		}
	})
	check(t, err)
	return events
}

func requestsOf(t *testing.T, past host.PastSession) []session.Event {
	return eventsOf(t, Host{}.NewHistorySource(past.Record, price.Load()), session.Replied)
}

func TestAnOldForkRepeatsItsParentsRequestsUnderTheirIDs(t *testing.T) {
	_, rollouts := copyOf(t, "0.130.0")
	parent, fork := requestsOf(t, rollouts[0]), requestsOf(t, rollouts[1])
	if len(parent) != 2 || len(fork) != 3 {
		t.Fatalf("%d and %d requests, want 2 and 3", len(parent), len(fork))
	}
	for i, usage := range []session.Usage{{Input: 1000, Output: 50}, {Input: 200, CacheRead: 1000, Output: 30}} {
		hosttest.Equal(t, "the parent's", []any{parent[i].Usage, parent[i].Model, parent[i].Copied}, []any{usage, "gpt-5.5", false})
		hosttest.Equal(t, "the copy", []any{fork[i].ID, fork[i].Usage, fork[i].Copied}, []any{parent[i].ID, usage, true})
	}
	hosttest.Equal(t, "the fork's own", []any{fork[2].Usage, fork[2].Copied}, []any{session.Usage{Input: 100, CacheRead: 1200, Output: 20}, false})
}

func TestArchivedRolloutsAreFound(t *testing.T) {
	home, before := copyOf(t, "recordings/lifecycle")
	check(t, os.Mkdir(filepath.Join(home, archiveDir), 0o700))
	for _, past := range before[:2] {
		check(t, os.Rename(past.Transcript, filepath.Join(home, archiveDir, filepath.Base(past.Transcript))))
	}
	after := list(t, home)
	hosttest.Equal(t, "the subagent's session", after[1].ID, after[0].ID)
	for i, want := range []int{9, 2, 9} { // the session with its subagent, the subagent, and the fork with its base
		hosttest.Equal(t, "requests", len(requestsOf(t, after[i])), want)
	}
	for _, stale := range before[:2] {
		hosttest.Equal(t, "requests from an old record", len(eventsOf(t, Host{}.NewSource(stale.Record, price.Load()), session.Replied)), 9)
	}
}

func TestAnAPIErrorFailsTheTurn(t *testing.T) {
	_, rollouts := copyOf(t, "recordings/lifecycle")
	var ends []string
	for _, e := range eventsOf(t, Host{}.NewSource(rollouts[0].Record, price.Load()), session.TurnEnded) {
		ends = append(ends, string(e.Outcome)+" "+e.Text)
	}
	hosttest.Equal(t, "the last ends", ends[len(ends)-2:], []string{"failed exceeded retry limit, last status: 429 Too Many Requests", "interrupted "})
}

func TestACommandHasItsOwnTime(t *testing.T) {
	_, rollouts := copyOf(t, "recordings/lifecycle")
	hosttest.Append(t, rollouts[0].Transcript, `{"timestamp":"2027-01-03T02:44:20.414Z","ordinal":999,"type":"event_msg","payload":{"type":"item_completed",`+
		`"item":{"type":"CommandExecution","id":"approved","status":"completed","duration":{"secs":1,"nanos":900000000}},"started_at_ms":1798944240000}}`+"\n")
	ends := eventsOf(t, Host{}.NewSource(rollouts[0].Record, price.Load()), session.ToolEnded)
	i := slices.IndexFunc(ends, func(e session.Event) bool { return e.ID == "approved" })
	hosttest.Equal(t, "the time without the wait", ends[i].Took, 1900*time.Millisecond)
}

func TestTheCardIsFollowedThroughAChainOfFiles(t *testing.T) {
	const (
		card       = `{"ordinal":70,"type":"response_item","payload":{"role":"developer","content":"` + guidance.CardMark + `"}}` + "\n"
		compaction = `{"ordinal":71,"type":"compacted","payload":{}}` + "\n"
	)
	late := strings.NewReplacer(":7", ":97").Replace
	for name, c := range map[string]struct {
		inBase, inFork string
		want           host.CardState
	}{
		"none":                      {"", "", host.CardNeverSent},
		"in the base":               {card, "", host.CardAnswered},
		"compacted in the base":     {card + compaction, "", host.CardDropped},
		"compacted in the fork":     {card, late(compaction), host.CardDropped},
		"sent again":                {card + compaction, late(card), host.CardAnswered},
		"sent after the fork":       {late(card), "", host.CardNeverSent},
		"compacted after the fork":  {card + late(compaction), "", host.CardAnswered},
		"quoted in a tool's output": {"", strings.Replace(card, "role", "output", 1), host.CardNeverSent},
	} {
		t.Run(name, func(t *testing.T) {
			_, rollouts := copyOf(t, "recordings/lifecycle")
			base, fork := rollouts[0].Record, rollouts[2].Record
			hosttest.Append(t, base.Transcript, c.inBase)
			hosttest.Equal(t, "with a budget for the fork alone", Host{}.FindCard(fork, 30_000), host.CardOverBudget)
			Host{}.FindCard(fork, host.NoBudget)
			hosttest.Append(t, fork.Transcript, c.inFork)
			hosttest.Equal(t, "the card", Host{}.FindCard(fork, 1000), c.want)
		})
	}
}

func TestOnlyASubagentThatStartsAfreshIsGivenTheCard(t *testing.T) {
	_, rollouts := copyOf(t, "recordings/lifecycle")
	for path, want := range map[string]bool{rollouts[1].Transcript: false, rollouts[0].Transcript: true} {
		payload := `{"hook_event_name":"SubagentStart","session_id":"s","agent_id":"a","transcript_path":"` + path + `"}`
		check(t, Host{}.DecodeHook(strings.NewReader(payload), nil, time.Now, func(m host.Message) {
			hosttest.Equal(t, "a reply, and the transcript", []any{m.Inject != nil, m.Transcript}, []any{want, ""})
		}))
	}
}

func TestLimitsAreNamedByTheirSpan(t *testing.T) {
	const windows = `"primary":{"used_percent":12.5,"window_minutes":299,"resets_at":1900000000},"secondary":{"used_percent":40,"window_minutes":10080}}`
	want := []session.Limit{{Name: "5h", Percent: 12.5, Resets: time.Unix(1_900_000_000, 0).UTC()}, {Name: "7d", Percent: 40}}
	hosttest.Equal(t, "the account's", limitsOf(host.FieldsOf([]byte(`{"limit_id":"codex",`+windows))), want)
	hosttest.Equal(t, "one model's", limitsOf(host.FieldsOf([]byte(`{"limit_id":"spark",`+windows))), nil)
}

func TestAPlanReplacesTheTodos(t *testing.T) {
	const payload = `{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"update_plan","tool_use_id":"c",
		"tool_input":{"plan":[{"step":"Read","status":"completed"},{"step":"Write","status":"in_progress"}]}}`
	var last session.Event
	check(t, Host{}.DecodeHook(strings.NewReader(payload), nil, time.Now, func(m host.Message) { last = m.Events[len(m.Events)-1] }))
	hosttest.Equal(t, "the plan", []any{last.ReplacesTodos, last.Todos},
		[]any{true, []session.Todo{{ID: "1", Text: "Read", Status: session.TodoCompleted}, {ID: "2", Text: "Write", Status: session.TodoInProgress}}})
}
