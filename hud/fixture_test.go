package hud

import (
	"time"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/guidance"
	"agent-hud/session"
	"agent-hud/theme"
	"agent-hud/workspace/git"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(seconds float64) time.Time { return noon.Add(-time.Duration(seconds * float64(time.Second))) }

func dark() *theme.Theme     { return &theme.Theme{Palette: theme.Dark(), Glyphs: theme.Unicode()} }
func unstyled() *theme.Theme { return &theme.Theme{Glyphs: theme.Unicode()} }

func sceneOf(snap feed.Snapshot, th *theme.Theme, width, height int) scene {
	return scene{Snapshot: snap, th: th, now: noon, width: width, height: height, interactive: height > 0}
}

func window(tokens int, inferred bool) session.Window {
	return session.Window{Tokens: tokens, Kind: session.CompactionLimit, Inferred: inferred, Reserve: 33_000}
}

// withOthers is fullSnapshot with the host's own figures and other sessions.
func withOthers() feed.Snapshot {
	snap := fullSnapshot()
	s := &snap.Session
	s.Cost.Source, s.CacheUntil, s.Context.PerTurn = session.HostReported, ago(-250), new(37_000)
	s.Limits = []session.Limit{{Name: "5h", Percent: 81, Resets: ago(-3600)}, {Name: "7d", Percent: 12}, {Name: "over", Resets: ago(1)}}
	s.Context.Largest = []session.Contributor{
		{Tool: "Bash", Text: "npm test", Tokens: 38_000}, {Tool: "Read", Text: "internal/transport/backoff/exponential.go", Tokens: 9100}, {Text: "Fix it", Tokens: 40},
	}
	s.Context = s.Context.WithWindow(window(400_000, false))
	other := func(dir, model string, phase session.Phase, seconds float64, used int, usd float64) session.Summary {
		return session.Summary{
			ID: dir, Host: "agent", Cwd: "/home/dev/" + dir, Model: model, Phase: phase, Since: ago(seconds), Prompt: "Tidy the " + dir,
			Context: session.Context{Tokens: &used}.WithWindow(window(200_000, false)), Cost: session.Cost{USD: &usd, Source: session.HostReported},
		}
	}
	snap.Others = []session.Summary{
		other("web", "claude-opus-5-6", session.Waiting, 250, 142_000, 8.4),
		other("billing-service", "gpt-5.1-codex", session.Active, 20, 60_000, 12.75),
		other("docs", "claude-haiku-5-5", session.Idle, 9000, 24_000, 0.31),
	}
	for i, name := range []string{"Publish 1.4", "Port the parser", "Rewrite the intro"} {
		snap.Others[i].Name, snap.Others[i].Key = name, i+1
	}
	snap.Others[0].Attention, snap.Others[0].Reason = session.AttentionWaiting, "allow Bash: npm publish"
	snap.Graph = gate(cgc.Clean)
	snap.Warnings = []feed.Warning{{Cause: "Another session also changed README.md", Next: "see agent in docs", Until: ago(-60)}, {Cause: "Lapsed", Until: ago(1)}}
	return snap
}

// withInbox has another session in each state, in the inbox's order. Two of them share a project.
func withInbox() feed.Snapshot {
	snap := withOthers()
	waiting, working, idle := snap.Others[0], snap.Others[1], snap.Others[2]
	unseen := func(key int, dir, name string, turn session.Turn) session.Summary {
		o := idle
		o.ID, o.Key, o.Cwd, o.Name, o.Turn, o.Reason, o.Since = name, key, "/home/dev/"+dir, name, turn, turn.Error, ago(float64(key*200))
		o.TurnEnded = o.Since
		return o.WithSeen(time.Time{})
	}
	snap.Warnings, snap.Others = nil, []session.Summary{
		waiting,
		unseen(7, "api", "Add rate limits", session.Turn{Outcome: session.Failed, Error: "529 overloaded"}),
		unseen(4, "api", "Split the router", session.Turn{Outcome: session.Asked, Reply: "Keep the v1 routes as aliases?"}),
		unseen(5, "cli", "Speed up the start", session.Turn{Outcome: session.Done, Reply: "It now starts in 9 ms."}),
		working, idle,
	}
	return snap
}

// smallSnapshot is a session with a few replies, and no lists.
func smallSnapshot() feed.Snapshot {
	return feed.Snapshot{
		Session: session.Summary{
			ID: "s1", Name: "Fix the reconnect loop", Mode: "default", Cwd: "/home/dev/api", Model: "claude-opus-5-6",
			Phase: session.Active, Since: ago(754), Prompt: "Now cover it with a test",
			Context: session.Context{Tokens: new(142_000), History: []int{18e3, 31e3, 64e3, 97e3, 142e3}}.WithWindow(window(400_000, false)),
			Usage:   session.Usage{Input: 2100, Output: 33_470, CacheRead: 1_107_224, CacheWrite: 82_420},
			Cost:    session.Cost{USD: new(3.12), Source: session.Computed},
		},
		Git: &git.Status{Branch: "main", Changed: 3, Ahead: 1},
	}
}

// fullSnapshot has something in every section.
func fullSnapshot() feed.Snapshot {
	snap := smallSnapshot()
	s := &snap.Session
	s.Compactions = 1
	s.Context.History = []int{18e3, 31e3, 64e3, 97e3, 150e3, 171e3, 230e3, 262e3, 310e3, 41e3, 48e3, 66e3, 71e3, 98e3, 104e3, 142e3}
	s.Files = []session.File{
		{Path: "fifo/reader.go", Added: 12, Removed: 3},
		{Path: "internal/transport/backoff/exponential_test.go", Added: 148},
		{Path: "README.md", Added: 2, Removed: 2},
	}
	s.Tools = session.Tools{
		Calls:  map[string]int{"Read": 12, "Bash": 6, "Edit": 4, "Write": 1, "Grep": 3, "mcp__graph__find_callers": 1},
		Failed: 1, Running: 1, GraphQueries: 1, TextSearches: 3,
		Recent: []session.Call{
			{ID: "t8", Name: "Bash", Description: "Run the unit tests", Text: "go test -race -run 'TestReconnect|TestBackoff' ./fifo/... ./internal/transport/...", Started: ago(8)},
			{ID: "t7", Name: "Edit", Text: s.Files[0].Path, Outcome: session.Done, Started: ago(12), Ended: ago(11.9), Edit: &s.Files[0]},
			{ID: "t6", Name: "Read", Text: "missing.go", Outcome: session.Failed, Started: ago(20), Ended: ago(19.9), Agent: "a2"},
			{ID: "t5", Name: "mcp__graph__find_callers", Text: "reconnect", Outcome: session.Done, Started: ago(31), Ended: ago(30.6)},
			{ID: "t4", Name: "Write", Text: s.Files[1].Path, Outcome: session.Done, Started: ago(44), Ended: ago(43.9), Edit: &s.Files[1]},
			{ID: "t3", Name: "Bash", Text: "rm -rf build", Outcome: session.Denied, Started: ago(70), Ended: ago(61)},
			{ID: "t2", Name: "Grep", Text: "ErrClosed", Outcome: session.Done, Started: ago(80), Ended: ago(79.8)},
			{ID: "t1", Name: "Bash", Text: "make lint", Outcome: session.Done, Started: ago(120), Ended: ago(96)},
		},
	}
	s.Agents = []session.Agent{
		{ID: "a1", Type: "Plan", Status: session.AgentDone, Task: "Design the retry policy", Tokens: 48_200, Started: ago(600), Ended: ago(470)},
		{ID: "a2", Type: "Explore", Status: session.AgentRunning, Task: "Find the entry point", Model: "claude-haiku-4-5-20251001", Tokens: 21_300, Tool: "Grep", Started: ago(41)},
	}
	s.Todos = []session.Todo{
		{ID: "1", Text: "Reproduce the hang", Status: session.TodoCompleted},
		{ID: "2", Text: "Find who closes the pipe", Status: session.TodoCompleted},
		{ID: "3", Text: "Fix the reconnect loop", Status: session.TodoInProgress},
		{ID: "4", Text: "Cover the backoff with a table test", Status: session.TodoPending},
		{ID: "5", Text: "Update the docs", Status: session.TodoPending},
	}
	s.Accounts = []session.Account{
		{Model: s.Model, Requests: 16, Usage: session.Usage{Input: 1900, Output: 30_000, CacheRead: 1_090_000, CacheWrite: 80_000}, Cost: 308 * session.Dollar / 100},
		{Agent: "a2", Model: "claude-haiku-4-5-20251001", Requests: 3, Usage: session.Usage{Input: 200, Output: 3470, CacheRead: 17_224, CacheWrite: 2420}, Cost: 4 * session.Dollar / 100},
	}
	snap.MCP = []session.Server{{Name: "graph", State: session.ServerConnected}, {Name: "team.notes", State: session.ServerConfigured}}
	snap.Graph = gate(cgc.Drift)
	snap.Guidance.State = guidance.Delivered
	return snap
}

func gate(state cgc.State) cgc.Gate {
	g := cgc.Gate{Root: "/home/dev/api", State: state, Since: ago(34)}
	switch state {
	case cgc.Unknown:
		g.Cause, g.Next = "cgc did not answer in 30s", "agent-hud cgc doctor"
	case cgc.Unavailable:
		g.Cause = "cgc is not installed"
	case cgc.Unindexed:
		g.Cause, g.Next = "This workspace is not indexed", "agent-hud cgc index"
	case cgc.Busy:
		g.Cause = "Another process holds the database"
	case cgc.Corrupt:
		g.Cause, g.Next = "The graph's database is damaged", "agent-hud cgc rebuild"
	case cgc.Drift:
		g.Next = "agent-hud cgc sync"
		g.Drift = []cgc.FileDrift{
			{Path: "fifo/reader.go", Change: cgc.Modified},
			{Path: "internal/transport/backoff/exponential_test.go", Change: cgc.Added},
			{Path: "fifo/poll.go", Change: cgc.Deleted},
		}
		fallthrough
	case cgc.Clean:
		g.Files, g.IndexedAt, g.Backend, g.Version = 312, ago(3000), "kuzudb", "0.6.13"
	}
	return g
}

var gateStates = []cgc.State{
	cgc.Unknown, cgc.Unavailable, cgc.Unindexed, cgc.Busy, cgc.Corrupt,
	cgc.Indexing, cgc.Rebuilding, cgc.Syncing, cgc.Drift, cgc.Clean,
}

// phases holds each state of the status row, with the words that it shows.
var phases = []struct {
	words string
	set   func(*feed.Snapshot)
}{
	{"connecting…", func(s *feed.Snapshot) { *s = feed.Snapshot{} }},
	{"No agent", func(s *feed.Snapshot) { s.Session = session.Summary{Cwd: s.Session.Cwd, Phase: session.Connecting} }},
	{"working", func(*feed.Snapshot) {}},
	{"needs you", func(s *feed.Snapshot) {
		s.Session.Phase, s.Session.Reason, s.Session.Since = session.Waiting, "allow Bash: rm -rf build", ago(250)
	}},
	{"idle", func(s *feed.Snapshot) {
		s.Session.Phase, s.Session.Outcome, s.Session.Reply = session.Idle, session.Done, "The loop now backs off, and all 14 tests pass."
	}},
	{"Keep the old flag?", func(s *feed.Snapshot) {
		s.Session.Phase, s.Session.Outcome, s.Session.Reply = session.Idle, session.Asked, "Keep the old flag?"
		s.Session.Mode, s.Session.Effort = "acceptEdits", "high"
	}},
	{"interrupted", func(s *feed.Snapshot) {
		s.Session.Phase, s.Session.Reason, s.Session.Since = session.Idle, "interrupted", ago(5)
	}},
	{"ended", func(s *feed.Snapshot) { s.Session.Phase = session.Ended }},
	{"429 rate limit", func(s *feed.Snapshot) {
		s.Session.Phase, s.Session.Outcome, s.Session.Reason = session.Idle, session.Failed, "429 rate limit"
	}},
	{"Reconnecting…", func(s *feed.Snapshot) { s.Reconnecting = true }},
	{"loading…", func(s *feed.Snapshot) { s.Loading = true }},
	{"New session", func(s *feed.Snapshot) {
		s.SwitchedAt = ago(1)
		s.Session = session.Summary{ID: "s2", Cwd: s.Session.Cwd, Model: s.Session.Model, Phase: session.Idle, Since: ago(1)}
	}},
}
