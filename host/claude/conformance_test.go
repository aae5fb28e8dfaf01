package claude

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agent-hud/host/hosttest"
	"agent-hud/session"
)

// The recordings are of the real Claude Code 2.1.358 with a scripted model.
func TestConformance(t *testing.T) {
	recordings := hosttest.Load(t, "testdata")
	hosttest.Equal(t, "recordings", len(recordings), 10)
	hosttest.Suite{Host: Host{}, Recordings: recordings, Setup: setUpHome, Compare: compare, InstallRunsAgent: true}.Run(t)
}

func setUpHome(t *testing.T, home string) {
	for _, name := range []string{configDirEnv, pluginEnv, windowEnv, "CLAUDE_PID"} {
		t.Setenv(name, "")
	}
	t.Setenv("CLAUDE_PROJECT_DIR", "/home/dev/project")
	if err := os.WriteFile(filepath.Join(home, ".claude.json"), []byte(`{"mcpServers":{"team.notes":{},"dead":{}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
}

// expected is a recording's expected.json.
type expected struct {
	Failures    map[string]int
	Rejected    map[string]int        `json:"rejected_before_any_hook"`
	Files       map[string]lineCounts `json:"files_changed_by_edit_tools"`
	Todos       []expectedTodo
	Prompts     int `json:"user_prompts"`
	Compactions map[string]int
	Subagents   []string
	Servers     map[string]string `json:"mcp_servers"`
	Sessions    []expectedSession
}

type expectedSession struct {
	ID      string                    `json:"session_id"`
	Calls   map[string]map[string]int `json:"tool_calls_requested"`
	Context struct {
		InputSide int `json:"input_side"`
	} `json:"context_at_end"`
	Tokens struct {
		Total expectedUsage
		Title expectedUsage `json:"title_not_in_transcript"`
	}
}

type expectedUsage struct {
	Input, Output int
	CacheRead     int     `json:"cache_read"`
	CacheWrite    int     `json:"cache_creation"`
	USD           float64 `json:"cost_usd"`
}

type (
	lineCounts   struct{ Added, Removed int }
	expectedTodo struct{ Subject, Status string }
)

func compare(t *testing.T, r hosttest.Recording, sessions map[string]session.Summary) {
	var want expected
	if err := json.Unmarshal(r.Expected, &want); err != nil {
		t.Fatal(err)
	}
	var prompts, compactions, failed int
	var subagents []string
	files, todos, servers := map[string]lineCounts{}, []expectedTodo{}, map[string]string{}
	for _, s := range want.Sessions {
		got := sessions[s.ID]
		compareSession(t, got, s)
		prompts, compactions, failed = prompts+got.Prompts, compactions+got.Compactions, failed+got.Tools.Failed
		for _, f := range got.Files {
			files[f.Path] = lineCounts{f.Added, f.Removed}
		}
		for _, todo := range got.Todos {
			todos = append(todos, expectedTodo{todo.Text, string(todo.Status)})
		}
		for _, a := range got.Agents {
			subagents = append(subagents, a.Type)
			hosttest.Equal(t, "status of "+a.Type, a.Status, session.AgentDone)
		}
		for _, server := range got.Servers {
			servers[server.Name] = string(server.State)
		}
	}
	slices.Sort(subagents)
	hosttest.Equal(t, "prompts", prompts, want.Prompts)
	hosttest.Equal(t, "compactions", compactions, total(want.Compactions))
	hosttest.Equal(t, "failed", failed, total(want.Failures)+total(want.Rejected))
	hosttest.Equal(t, "files", files, want.Files)
	hosttest.Equal(t, "todos", todos, want.Todos)
	hosttest.Equal(t, "subagents", subagents, want.Subagents)
	if want.Servers != nil {
		hosttest.Equal(t, "servers", servers, want.Servers)
	}
}

func compareSession(t *testing.T, got session.Summary, want expectedSession) {
	all, title := want.Tokens.Total, want.Tokens.Title
	hosttest.Equal(t, "phase", got.Phase, session.Ended)
	hosttest.Equal(t, "usage", got.Usage, session.Usage{
		Input: all.Input - title.Input, Output: all.Output - title.Output,
		CacheRead: all.CacheRead - title.CacheRead, CacheWrite: all.CacheWrite - title.CacheWrite,
	})
	if math.Abs(*got.Cost.USD-(all.USD-title.USD)) > 1e-8 {
		t.Errorf("cost = %v, want %v", *got.Cost.USD, all.USD-title.USD)
	}
	hosttest.Equal(t, "context", *got.Context.Tokens, want.Context.InputSide)
	hosttest.Equal(t, "window", *got.Context.Window, 400_000)
	calls := maps.Clone(want.Calls["main"])
	for name, n := range want.Calls["subagents"] {
		calls[name] += n
	}
	hosttest.Equal(t, "calls", got.Tools.Calls, calls)
	hosttest.Equal(t, "running", got.Tools.Running, 0)
}

func total(counts map[string]int) (n int) {
	for _, count := range counts {
		n += count
	}
	return n
}
