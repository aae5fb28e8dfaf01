package gemini

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/host/hosttest"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// scratch gives the test a home of its own, and returns the .gemini in it.
func scratch(t *testing.T) string {
	for name, value := range map[string]string{
		"HOME": t.TempDir(), "AGENT_HUD_HOME": t.TempDir(), homeEnv: "", systemSettingsEnv: "/no/settings", "CGC_EXECUTABLE": "/no/cgc",
	} {
		t.Setenv(name, value)
	}
	return userDir(environment())
}

func send(t *testing.T, payload string, handle func(host.Message)) string {
	var out bytes.Buffer
	if err := (Host{}).DecodeHook(strings.NewReader(payload), &out, time.Now, handle); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheCardYieldsToAnotherHookThatChangesRequests(t *testing.T) {
	const request = `{"session_id":"s","cwd":"/no/project","hook_event_name":"BeforeModel","llm_request":{"messages":[
		{"role":"user","content":"<session_context>x</session_context>Go"},{"role":"model","content":"Gone"}]}}`
	const hook = `{"hooks":{"BeforeModel":[{"hooks":[{"type":"command","command":"redact"}]}]}}`
	for file, content := range map[string]string{"": "", "settings.json": "// Mine\r\n" + hook, "extensions/other/" + hooksPath: hook} {
		if dir := scratch(t); file != "" {
			hosttest.Append(t, filepath.Join(dir, file), content)
		}
		var err error
		reply := send(t, request, func(m host.Message) { err = m.Inject(host.Injection{Model: "card\n"}) })
		if file != "" {
			hosttest.Equal(t, "silent, with an error, beside "+file, reply == "" && err != nil, true)
			continue
		}
		sent := gjson.Get(reply, "hookSpecificOutput.llm_request.messages.#.content").Value()
		hosttest.Equal[any](t, "the messages", sent, []any{"<session_context>x</session_context>\ncard\nGo"})
	}
}

func TestASessionIsWhereThePayloadSays(t *testing.T) {
	chats := filepath.Join(scratch(t), "tmp/shop/chats")
	t.Setenv("CLAUDE_PROJECT_DIR", "/elsewhere")
	used, unused := filepath.Join(chats, "session-1-abcdefgh.jsonl"), filepath.Join(chats, "session-2-abcdefgh.jsonl")
	hosttest.Append(t, used, `{"sessionId":"abcdefgh-1"}`+"\n")
	hosttest.Append(t, unused, `{"sessionId":"abcdefgh-1","kind":"main"}`+"\n")
	hosttest.Append(t, filepath.Join(chats, "session-0-abcdefgh.jsonl"), `{"sessionId":"abcdefgh-2","kind":"main"}`+"\n")
	var rec registry.Record
	send(t, fmt.Sprintf(`{"session_id":"abcdefgh-1","cwd":"/shop","hook_event_name":"SessionStart","source":"resume","transcript_path":%q}`, unused),
		func(m host.Message) { rec, _ = m.Identify() })
	hosttest.Equal(t, "directory and file", []string{rec.Dir, rec.Transcript}, []string{"/shop", used})

	rec.Transcript = unused // A prompt that is typed during the start goes there.
	hosttest.Equal(t, "the files that are read", Host{}.NewSource(rec, price.Load()).Paths()[1:], []string{used, unused})
}

func TestOnlyTheLinesAfterACommandsOutputSayThatItFailed(t *testing.T) {
	for output, want := range map[string]bool{
		"<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>": true,
		"Output: (empty)\nSignal: 9\nProcess Group PGID: 7":                                          true,
		"Output: a log\nExit Code: 2\nits end\nProcess Group PGID: 7":                                false,
		"Output: ok\nExit Code: 0\nSignal: (none)":                                                   false,
		"": false,
	} {
		hosttest.Equal(t, output, exitedNonZero(output), want)
	}
}

func TestServersAndWindowFollowTheSettings(t *testing.T) {
	dir, project := scratch(t), t.TempDir()
	hosttest.Append(t, filepath.Join(dir, "settings.json"), "\uFEFF{ // Mine\r\n"+`"mcpServers":{"a":{"command":"x"},"b":{"command":"x"},"c":{"command":"x"}}}`)
	hosttest.Append(t, filepath.Join(dir, "mcp-server-enablement.json"), `{"c":{"enabled":false}}`)
	hosttest.Append(t, filepath.Join(dir, "extensions/on", manifestPath), `{"name":"on","mcpServers":{"a":{"command":"y"},"d":{"command":"y"}}}`)
	hosttest.Append(t, filepath.Join(dir, "extensions/off", manifestPath), `{"name":"off","mcpServers":{"e":{"command":"y"}}}`)
	hosttest.Append(t, filepath.Join(dir, "extensions/extension-enablement.json"), `{"off":{"overrides":["!/*"]}}`)
	hosttest.Append(t, filepath.Join(project, ".gemini/settings.json"), `{"mcp":{"excluded":["b"]},"model":{"compressionThreshold":0.75}}`)
	rec := registry.Record{Dir: project, Env: environment()}
	var servers []string
	for _, server := range (Host{}).MCPServers(rec) {
		servers = append(servers, server.Name+" "+server.Command[0])
	}
	hosttest.Equal(t, "servers", servers, []string{"a x", "d y"})
	hosttest.Equal(t, "window", Host{}.ContextWindow(rec, 0)("gemini-2.5-pro", 0, ""),
		session.Window{Tokens: 1 << 20, Kind: session.ModelSize, Inferred: true, Reserve: 1 << 18})
}

func TestCheckNamesWhatTurnsTheHooksOff(t *testing.T) {
	for _, c := range []struct{ file, content, fix string }{
		{"settings.json", `{"hooksConfig":{"enabled":false}}`, "hooksConfig.enabled"},
		{"settings.json", `{"hooksConfig":{"disabled":["agent-hud"]}}`, "/hooks enable"},
		{"extensions/extension-enablement.json", `{"agent-hud":{"overrides":["!/*"]}}`, "extensions enable"},
		{"extensions/agent-hud/" + hooksPath, "damage", "agent-hud install"},
	} {
		dir := scratch(t)
		if err := writeExtension(config.Load(""), false); err != nil {
			t.Fatal(err)
		}
		hosttest.Append(t, filepath.Join(dir, c.file), c.content)
		if problems := (Host{}).Check().Problems; len(problems) != 1 || !strings.Contains(problems[0].Fix, c.fix) {
			t.Errorf("%s gives %+v", c.content, problems)
		}
	}
}

func TestAnOlderVersionsSessionCountsUntilItIsConverted(t *testing.T) {
	path := filepath.Join(scratch(t), "tmp/0a1b/chats/session-1-abcdefgh.json")
	hosttest.Append(t, path, `{
  "sessionId": "abcdefgh-1",
  "startTime": "2026-01-01T10:00:00.000Z",
  "messages": [
    {"id": "1", "timestamp": "2026-01-01T10:00:01.000Z", "type": "user", "content": "Say hello"},
    {"id": "2", "timestamp": "2026-01-01T10:00:02.000Z", "type": "gemini", "content": "Hello", "model": "gemini-2.5-pro",
     "tokens": {"input": 100, "output": 5, "cached": 60, "thoughts": 2, "tool": 0}}
  ]
}`)
	account := Host{}.Accounts(nil)[0]
	past, err := Host{}.PastSessions(account)
	if err != nil || len(past) != 1 || past[0].ID != "abcdefgh-1" {
		t.Fatal(past, err)
	}
	var state session.State
	if _, err := (Host{}).NewHistorySource(past[0].Record, price.Load()).Read(state.Apply); err != nil {
		t.Fatal(err)
	}
	hosttest.Equal(t, "usage", state.Summary().Usage, session.Usage{Input: 40, Output: 7, CacheRead: 60})
	hosttest.Equal(t, "prompt", state.Summary().Prompt, "Say hello")

	if err := os.WriteFile(path+"l", []byte(`{"sessionId":"abcdefgh-1"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if past, _ = (Host{}).PastSessions(account); len(past) != 1 || past[0].Transcript != host.RealDir(path+"l") {
		t.Error(past)
	}
}

func TestAStartWithoutCGCLeavesTheGraphToOtherStarts(t *testing.T) {
	scratch(t)
	hasGraph := func() [2]bool {
		return [2]bool{
			host.ReadJSON(filepath.Join(extensionDir(), manifestPath)).Get("mcpServers." + serverName).Exists(),
			host.ReadJSON(filepath.Join(extensionDir(), hooksPath)).Get("hooks." + requestEvent).Exists(),
		}
	}
	install := func(cgc string) {
		t.Setenv("CGC_EXECUTABLE", cgc)
		steps, _ := Host{}.Install(config.Default(), false)
		hosttest.Equal(t, "Install", steps[0].Do(t.Context()), nil)
	}
	install("/bin/sh")
	t.Setenv("CGC_EXECUTABLE", "/no/cgc")
	hosttest.Equal(t, "Upgrade", Host{}.Upgrade(), nil)
	hosttest.Equal(t, "the server and the card's hook after an upgrade", hasGraph(), [2]bool{true, true})
	install("/no/cgc")
	hosttest.Equal(t, "the same after an install", hasGraph(), [2]bool{})
}
