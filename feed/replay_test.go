package feed_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/session"
)

// expectation is the part of a recording's expected.json that depends on the feed.
// The host's own tests check the rest.
type expectation struct {
	Files    map[string]struct{ Added, Removed int } `json:"files_changed_by_edit_tools"`
	Servers  map[string]string                       `json:"mcp_servers"`
	Sessions []struct {
		ID     string `json:"session_id"`
		Tokens struct {
			Total spent
			Title spent `json:"title_not_in_transcript"`
		}
	}
}

type spent struct {
	Input int
	USD   float64 `json:"cost_usd"`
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

func TestRecordingsReachTheSnapshotThroughHookAndJournal(t *testing.T) {
	dirs := must(filepath.Glob(filepath.Join(recordings("claude"), "*")))
	equal(t, "recordings", len(dirs), 10)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			playHooks(t, dir, func(string) bool { return true })
			var want expectation
			check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "expected.json"))), &want))
			files, servers := map[string]struct{ Added, Removed int }{}, map[string]string{}
			for _, s := range want.Sessions {
				snap := snapshotOf(s.ID)
				equal(t, "phase", snap.Session.Phase, session.Ended)
				equal(t, "window", *snap.Session.Context.Window, 400_000)
				near(t, "cost", *snap.Session.Cost.USD, s.Tokens.Total.USD-s.Tokens.Title.USD, 1e-8)
				for _, f := range snap.Session.Files {
					files[f.Path] = struct{ Added, Removed int }{f.Added, f.Removed}
				}
				for _, server := range snap.MCP {
					servers[server.Name] = string(server.State)
				}
			}
			equal(t, "files", files, want.Files)
			if want.Servers != nil {
				equal(t, "servers", servers, want.Servers)
			}
		})
	}
}
