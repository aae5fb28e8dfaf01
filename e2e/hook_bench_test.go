//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// hookedAgent has what it takes to start a hook as an agent does.
type hookedAgent struct {
	r                   *rig.Rig
	shell               string
	hooks               string // the installed file
	session, transcript string
	env                 []string
}

// hookCase is one kind of event. Each must add one to its counter in `status`, if it has one.
type hookCase struct {
	name, event string
	payload     rig.Input
	counter     string
}

// BenchmarkHook times the installed command of each kind of hook, against the same command with an empty Go program
// in the place of ours. The hooks feed a live pane, and the project has a graph.
func BenchmarkHook(b *testing.B) {
	const code = "\tfmt.Println(\"text\")\n"
	file, words := strings.Repeat(code, 8000), strings.Repeat("The tests fail since the last change. ", 20)
	bash := rig.Input{"command": "go test ./...", "description": strings.Repeat("Run the tests. ", 40)}
	common := []hookCase{
		{"tool-1KB", "PreToolUse", rig.Input{"tool_name": "Bash", "tool_input": bash}, "session.tools.calls.Bash"},
		{"permission", "PermissionRequest", rig.Input{"tool_name": "Bash", "tool_input": bash}, ""},
		{"prompt", "UserPromptSubmit", rig.Input{"prompt": words}, "session.prompts"},
		{"subagent", "SubagentStart", rig.Input{"agent_id": "a1", "agent_type": "Explore"}, ""},
		{"stop", "Stop", rig.Input{"last_assistant_message": words}, ""},
	}
	start := hookCase{"start", "SessionStart", rig.Input{"source": "resume"}, ""}

	b.Run("claude", func(b *testing.B) {
		r := rig.New(b)
		claude, _ := busySession(r)
		transcripts, _ := filepath.Glob(filepath.Join(r.Home, ".claude/projects/*", claude.SessionID()+".jsonl"))
		hooks := r.Run("sh", "-c", `cat "$0"/claude/run/*/hooks/hooks.json`, dataDir(r, r.State))
		read := rig.Input{"tool_name": "Read", "tool_response": rig.Input{"file": rig.Input{"content": file}}}
		hookedAgent{r, "/bin/sh", hooks, claude.SessionID(), transcripts[0], claude.HookEnv()}.
			time(b, append(common, hookCase{"result-200KB", "PostToolUse", read, "session.tools.calls.Read"}, start))
	})
	b.Run("codex", func(b *testing.B) {
		output := rig.Input{"tool_name": "Bash", "tool_input": bash, "tool_response": file}
		playAgent(b, rig.Codex, ".codex/hooks.json").time(b, append(common, hookCase{"result-200KB", "PostToolUse", output, ""}, start))
	})
	b.Run("gemini", func(b *testing.B) {
		messages := []rig.Input{{"role": "user", "content": words}, {"role": "model", "content": file}}
		playAgent(b, rig.Gemini, ".gemini/extensions/agent-hud/hooks/hooks.json").time(b, []hookCase{
			{"prompt", "BeforeAgent", rig.Input{"prompt": words}, ""},
			{"request-200KB", "BeforeModel", rig.Input{"llm_request": rig.Input{"messages": messages}}, ""},
			{"permission", "Notification", rig.Input{"notification_type": "ToolPermission", "details": rig.Input{"type": "exec", "command": "make"}}, ""},
			{"stop", "AfterAgent", rig.Input{"prompt_response": words}, ""},
			start,
		})
	})

	// These two start one hook for as long as they live, and never wait for it. This is its start and its first event.
	for name, line := range map[string]string{
		"pi":       `{"type":"session_start","session":"s","cwd":%q}`,
		"opencode": `{"type":"prompt","session":"s","message":{"id":"m","role":"user","path":{"cwd":%q}}}`,
	} {
		b.Run(name, func(b *testing.B) {
			r := rig.New(b)
			empty, kept := emptyProgram(b, r), installedCopy(r, rig.HookBinary())
			input := fmt.Appendf(nil, line+"\n", r.Workspace)
			costRatios(b, [2]string{"hook", "empty"},
				func(int) cost { return measure(b, r.Command(kept, "hook", name), input) },
				func(int) cost { return measure(b, r.Command(empty), input) })
			wantText(b, r.Read(r.State+"/sessions/s/session.json"), name)
		})
	}
}

// playAgent installs a host's hooks and starts a session, whose agent is the benchmark's own process.
func playAgent(b *testing.B, d rig.Driver, hooksFile string) hookedAgent {
	r := rig.New(b)
	addCGC(r)
	d.Add(r)
	r.Run("agent-hud", "cgc", "index")
	r.Run("agent-hud", "install", d.Name)
	a := hookedAgent{r: r, shell: "/bin/bash", hooks: r.Read(filepath.Join(r.Home, hooksFile)), session: "s", transcript: r.Temp + "/s.jsonl"}
	r.Write(a.transcript, "")
	start := hookCase{event: "SessionStart", payload: rig.Input{"source": "startup"}}
	a.run(b, a.command(start), start, 0)
	r.Screen("agent-hud", "--session", a.session).Prints("clean")
	return a
}

func (a hookedAgent) command(c hookCase) string {
	return gjson.Get(a.hooks, "hooks."+c.event+".0.hooks.0.command").Str
}

func (a hookedAgent) run(b *testing.B, command string, c hookCase, n int) cost {
	p, id := c.payload, fmt.Sprint(c.name, "-", n)
	p["hook_event_name"], p["session_id"], p["transcript_path"], p["cwd"] = c.event, a.session, a.transcript, a.r.Workspace
	p["tool_use_id"], p["prompt_id"], p["turn_id"] = id, id, id
	payload, _ := json.Marshal(p)
	cmd := a.r.Command(a.shell, "-c", command)
	cmd.Env = append(cmd.Env, a.env...)
	return measure(b, cmd, payload)
}

func (a hookedAgent) time(b *testing.B, cases []hookCase) {
	kept, empty := filepath.Join(a.r.State, "bin/agent-hud-hook"), emptyProgram(b, a.r)
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			command := a.command(c)
			wantText(b, command, kept)
			count := func() int { return int(a.r.Status("--session", a.session).Get(c.counter).Int()) }
			before := count()
			costRatios(b, [2]string{"hook", "empty"},
				func(n int) cost { return a.run(b, command, c, n) },
				func(n int) cost { return a.run(b, strings.ReplaceAll(command, kept, empty), c, n) })
			if added := count() - before; c.counter != "" && added != b.N {
				b.Fatalf("%d hooks added %d to %s", b.N, added, c.counter)
			}
		})
	}
}
