package claude

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agent-hud/host"
	"agent-hud/host/hosttest"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

func scratchHome(t *testing.T) string {
	home := host.RealDir(t.TempDir())
	for name, value := range map[string]string{"HOME": home, "AGENT_HUD_HOME": t.TempDir(), "XDG_CONFIG_HOME": "", configDirEnv: ""} {
		t.Setenv(name, value)
	}
	return home
}

func replyLine(id, members string) string {
	return fmt.Sprintf(`{%s"type":"assistant","timestamp":"2026-01-01T00:00:00Z","message":{"id":%q,"usage":{"input_tokens":1}}}`+"\n", members, id)
}

func historyOf(t *testing.T, rec registry.Record, kind session.Kind) (events []session.Event) {
	if more, err := (Host{}).NewHistorySource(rec, price.Load()).Read(func(e session.Event) {
		if e.Kind == kind {
			events = append(events, e)
		}
	}); more || err != nil {
		t.Fatal(more, err)
	}
	return events
}

func TestEachAccountIsListedOnce(t *testing.T) {
	home := scratchHome(t)
	hosttest.Append(t, home+"/.claude/settings.json", "{}")
	if err := os.Symlink(".claude", home+"/link"); err != nil {
		t.Fatal(err)
	}
	t.Setenv(configDirEnv, home+"/work, "+home+"/link/,")
	usual := host.Account{configDirEnv: home + "/.claude"}
	hosttest.Equal(t, "ours", Host{}.Accounts(nil), []host.Account{{configDirEnv: home + "/work"}, usual, {configDirEnv: home + "/.config/claude"}})
	hosttest.Equal(t, "a session's", Host{}.Accounts(map[string]string{"HOME": home}), []host.Account{usual})

	t.Setenv(configDirEnv, "")
	hosttest.Equal(t, "the usual command", Host{}.ResumeCommand(registry.Record{ID: "a", Env: usual}), []string{"claude", "--resume", "a"})
}

func TestEveryFileOfASessionChangesItsStampAlone(t *testing.T) {
	account := host.Account{configDirEnv: scratchHome(t) + "/.claude"}
	list := func() (map[string]uint64, []host.PastSession) {
		sessions, err := Host{}.PastSessions(account)
		if err != nil {
			t.Fatal(err)
		}
		stamps := map[string]uint64{}
		for _, s := range sessions {
			stamps[s.ID] = s.Stamp
		}
		return stamps, sessions
	}
	for i, file := range []struct{ name, owner string }{
		{"a.jsonl", "a"}, {"b.jsonl", "b"}, {"a.jsonl", "a"}, {"memory/notes.md", ""},
		{"a/subagents/agent-1.jsonl", "a"}, {"a/subagents/workflows/w/agent-2.jsonl", "a"}, {"a/subagents/model-calls/calls.jsonl.record", "a"},
		{"agent-3.jsonl", "b"}, {"agent-3.jsonl", "b"}, {"agent-4.jsonl", "warm-up"}, {"gone/subagents/agent-5.jsonl", "gone"},
	} {
		want, _ := list()
		hosttest.Append(t, filepath.Join(account[configDirEnv], "projects", "shop", file.name), replyLine(fmt.Sprint(i), `"sessionId":"`+file.owner+`",`))
		got, _ := list()
		if file.owner != "" && got[file.owner] == want[file.owner] {
			t.Errorf("%s left the stamp of %s as it was", file.name, file.owner)
		}
		delete(got, file.owner)
		delete(want, file.owner)
		hosttest.Equal(t, "the other stamps after "+file.name, got, want)
	}
	stamps, sessions := list()
	hosttest.Equal(t, "sessions", slices.Sorted(maps.Keys(stamps)), []string{"a", "b", "gone", "warm-up"})
	requests := map[string]int{}
	for _, s := range sessions {
		requests[s.ID] = len(historyOf(t, s.Record, session.Replied))
	}
	hosttest.Equal(t, "requests", requests, map[string]int{"a": 4, "b": 3, "gone": 1, "warm-up": 1})
}

func TestHistoryFollowsTheSessionAndNotItsShell(t *testing.T) {
	rec := registry.Record{ID: "a", Transcript: scratchHome(t) + "/-web/a.jsonl"}
	for i, at := range [][2]string{{"/shop", "main"}, {"/shop/lib", "other"}, {"/shop", "main"}, {"/shop", "fix"}, {"/web", "HEAD"}, {"/tmp", "HEAD"}} {
		hosttest.Append(t, rec.Transcript, replyLine(fmt.Sprint(i), fmt.Sprintf(`"cwd":%q,"gitBranch":%q,`, at[0], at[1])))
	}
	var places [][2]string
	for _, e := range historyOf(t, rec, session.Located) {
		places = append(places, [2]string{e.Text, e.Name})
	}
	hosttest.Equal(t, "places", places, [][2]string{{"/shop", "main"}, {"/shop", "fix"}, {"/web", ""}})
}
