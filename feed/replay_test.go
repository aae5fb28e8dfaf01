package feed_test

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/session"
)

type spent struct {
	Input, Output int
	CacheRead     int     `json:"cache_read"`
	CacheWrite    int     `json:"cache_creation"`
	USD           float64 `json:"cost_usd"`
}

type expectation struct {
	Failures    map[string]int
	Rejected    map[string]int                          `json:"rejected_before_any_hook"`
	Files       map[string]struct{ Added, Removed int } `json:"files_changed_by_edit_tools"`
	Todos       []struct{ Subject, Status string }
	Prompts     int `json:"user_prompts"`
	Compactions map[string]int
	Subagents   []string
	Servers     map[string]string `json:"mcp_servers"`
	Sessions    []struct {
		ID      string                    `json:"session_id"`
		Calls   map[string]map[string]int `json:"tool_calls_requested"`
		Context struct {
			InputSide int `json:"input_side"`
		} `json:"context_at_end"`
		Tokens struct {
			Total spent
			Title spent `json:"title_not_in_transcript"`
		}
	}
}

func sum(counts ...map[string]int) (n int) {
	for _, m := range counts {
		for _, count := range m {
			n += count
		}
	}
	return n
}

// recordings is the directory of a host's recordings.
func recordings(host string) string {
	return must(filepath.Abs(filepath.Join("../host", host, "testdata")))
}

// playHooks sends a recording's payloads through the hook, at their recorded times.
func playHooks(t *testing.T, dir string, wanted func(event string) bool) {
	home := isolate(t)
	t.Setenv("CLAUDE_PROJECT_DIR", "/home/dev/project")
	check(t, os.WriteFile(filepath.Join(home, ".claude.json"), []byte(`{"mcpServers":{"team.notes":{},"dead":{}}}`), 0o600))
	for _, line := range lines(filepath.Join(dir, "hooks.jsonl")) {
		var call struct {
			UnixMS  int64 `json:"unix_ms"`
			Payload json.RawMessage
		}
		check(t, json.Unmarshal([]byte(strings.ReplaceAll(line, "$DIR", dir)), &call))
		var named struct {
			Event string `json:"hook_event_name"`
		}
		check(t, json.Unmarshal(call.Payload, &named))
		if wanted(named.Event) {
			callHook(call.Payload, time.UnixMilli(call.UnixMS))
		}
	}
}

// The recordings are of the real Claude Code 2.1.358 with a scripted model.
func TestRecordingsReplayToWhatHappened(t *testing.T) {
	dirs := must(filepath.Glob(filepath.Join(recordings("claude"), "*")))
	if len(dirs) != 10 {
		t.Fatalf("found %d recordings", len(dirs))
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			playHooks(t, dir, func(string) bool { return true })
			compare(t, dir)
		})
		t.Run(filepath.Base(dir)+" from the transcript alone", func(t *testing.T) {
			playHooks(t, dir, func(event string) bool { return strings.HasPrefix(event, "Session") })
			compare(t, dir)
		})
	}
}

func compare(t *testing.T, dir string) {
	var want expectation
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "expected.json"))), &want))

	var all session.Summary
	servers := map[string]string{}
	for _, s := range want.Sessions {
		snap := snapshotOf(s.ID)
		got, total, title := snap.Session, s.Tokens.Total, s.Tokens.Title
		equal(t, "phase", got.Phase, session.Ended)
		equal(t, "usage", got.Usage, session.Usage{
			Input: total.Input - title.Input, Output: total.Output - title.Output,
			CacheRead: total.CacheRead - title.CacheRead, CacheWrite: total.CacheWrite - title.CacheWrite,
		})
		if math.Abs(*got.Cost.USD-(total.USD-title.USD)) > 1e-8 {
			t.Errorf("cost = %v, want %v", *got.Cost.USD, total.USD-title.USD)
		}
		equal(t, "context", *got.Context.Tokens, s.Context.InputSide)
		equal(t, "window", *got.Context.Window, 400_000)
		calls := maps.Clone(s.Calls["main"])
		for name, n := range s.Calls["subagents"] {
			calls[name] += n
		}
		equal(t, "calls", got.Tools.Calls, calls)
		equal(t, "running", got.Tools.Running, 0)

		all.Prompts += got.Prompts
		all.Compactions += got.Compactions
		all.Tools.Failed += got.Tools.Failed
		all.Files, all.Todos, all.Agents = append(all.Files, got.Files...), append(all.Todos, got.Todos...), append(all.Agents, got.Agents...)
		for _, server := range snap.MCP {
			servers[server.Name] = string(server.State)
		}
	}
	equal(t, "prompts", all.Prompts, want.Prompts)
	equal(t, "compactions", all.Compactions, sum(want.Compactions))
	equal(t, "failed", all.Tools.Failed, sum(want.Failures, want.Rejected))
	if want.Servers != nil {
		equal(t, "servers", servers, want.Servers)
	}

	files := map[string]struct{ Added, Removed int }{}
	for _, f := range all.Files {
		files[f.Path] = struct{ Added, Removed int }{f.Added, f.Removed}
	}
	equal(t, "files", files, want.Files)

	todos := []struct{ Subject, Status string }{}
	for _, todo := range all.Todos {
		todos = append(todos, struct{ Subject, Status string }{todo.Text, string(todo.Status)})
	}
	equal(t, "todos", todos, want.Todos)

	var kinds []string
	for _, a := range all.Agents {
		kinds = append(kinds, a.Type)
		equal(t, "status of "+a.Type, a.Status, session.AgentDone)
	}
	slices.Sort(kinds)
	equal(t, "subagents", kinds, want.Subagents)
}
