//go:build e2e

package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

const (
	warmUpCalls = 50
	settleTime  = 5 * time.Second
	idleWindow  = time.Minute
)

// BenchmarkHook times whole hook processes that feed a live session and its pane, each paired with an empty Go program:
// first both on their own, and then both through the installed command's shell.
func BenchmarkHook(b *testing.B) {
	r := rig.New(b)
	kept, empty := filepath.Join(r.State, "bin/agent-hud-hook"), emptyProgram(b, r)
	claude, _ := busySession(r)
	session, env := claude.SessionID(), claude.HookEnv()
	installed := gjson.Get(r.Run("sh", "-c", `cat "$0"/claude/run/*/hooks/hooks.json`, dataDir(r, r.State)), "hooks.Stop.0.hooks.0.command").Str
	transcripts, _ := filepath.Glob(filepath.Join(r.Home, ".claude/projects/*", session+".jsonl"))

	bash := rig.Input{"command": "go test ./...", "description": strings.Repeat("Run the tests. ", 40)}
	file := rig.Input{"file": rig.Input{"content": strings.Repeat("\tfmt.Println(\"text\")\n", 8000)}}
	serial := 0
	for _, c := range []struct {
		name    string
		payload rig.Input
		counter string // in `status`, to prove that the hook did its work
	}{
		{"tool-1KB", rig.Input{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": bash}, "session.tools.calls.Bash"},
		{"result-200KB", rig.Input{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_response": file}, "session.tools.calls.Read"},
		{"prompt", rig.Input{"hook_event_name": "UserPromptSubmit", "prompt": "Fix the tests"}, "session.prompts"},
	} {
		b.Run(c.name, func(b *testing.B) {
			before := r.Status().Get(c.counter).Int()
			c.payload["session_id"], c.payload["transcript_path"], c.payload["cwd"] = session, transcripts[0], r.Workspace
			var hookMS, emptyMS, ratios, shellMS, shellRatios []float64
			next := func() []byte {
				serial++
				c.payload["tool_use_id"], c.payload["prompt_id"] = fmt.Sprint("call-", serial), fmt.Sprint("prompt-", serial)
				payload, _ := json.Marshal(c.payload)
				return payload
			}
			for b.Loop() {
				hook := wallMS(b, r.Command(kept, "hook", "claude"), env, next())
				yardstick := wallMS(b, r.Command(empty), env, nil)
				hookMS, emptyMS, ratios = append(hookMS, hook), append(emptyMS, yardstick), append(ratios, hook/yardstick)

				hook = wallMS(b, r.Command("/bin/sh", "-c", installed), env, next())
				yardstick = wallMS(b, r.Command("/bin/sh", "-c", strings.Replace(installed, kept, empty, 1)), env, nil)
				shellMS, shellRatios = append(shellMS, hook), append(shellRatios, hook/yardstick)
			}
			if added := r.Status().Get(c.counter).Int() - before; added != int64(2*len(ratios)) {
				b.Fatalf("%d hooks added %d to %s", 2*len(ratios), added, c.counter)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(hookMS), "hook-ms")
			b.ReportMetric(median(emptyMS), "empty-ms")
			b.ReportMetric(median(ratios), "hook/empty")
			b.ReportMetric(median(shellMS), "installed-ms")
			b.ReportMetric(median(shellRatios), "installed/empty-in-sh")
		})
	}
}

// BenchmarkOldMachine times a prompt hook with much history against the same hook on a new machine. On both the
// card came with a prompt, so that every later prompt has to find out whether it is still there.
func BenchmarkOldMachine(b *testing.B) {
	ratios(b, [2]string{"old", "new"}, promptWithHistory(b, 5000, 50*megabyte, 20*megabyte), promptWithHistory(b, 0, 0, 0))
}

// promptWithHistory returns a function that changes ~/.claude.json, adds to the transcript and times a prompt hook.
func promptWithHistory(b *testing.B, oldSessions, transcriptSize, configSize int) func(int) float64 {
	r := rig.New(b)
	addCGC(r)
	claude := r.Claude()
	r.Run("agent-hud", "cgc", "index")
	r.Reports(rig.Fields{"graph.state": "clean"})
	claude.Ask("with the card")
	r.Reports(rig.Fields{"session.phase": "idle", "guidance.state": "delivered"})
	session, env := claude.SessionID(), claude.HookEnv()
	transcripts, _ := filepath.Glob(filepath.Join(r.Home, ".claude/projects/*", session+".jsonl"))
	transcript := r.Temp + "/transcript.jsonl" // a copy, to which Claude Code adds nothing
	r.Write(transcript, r.Read(transcripts[0]))

	leaf := ""
	for line := range strings.Lines(r.Read(transcript)) {
		leaf = cmp.Or(gjson.Get(line, "uuid").Str, leaf)
	}
	file, err := os.OpenFile(transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = file.Close() })
	const lineSize = 4 << 10
	lines := 0
	addLine := func() {
		lines++
		if _, err := fmt.Fprintf(file, `{"parentUuid":%q,"type":"assistant","text":%q,"uuid":"%d"}`+"\n", leaf, strings.Repeat("x", lineSize), lines); err != nil {
			b.Fatal(err)
		}
		leaf = fmt.Sprint(lines)
	}
	for range transcriptSize / lineSize {
		addLine()
	}
	for i := range oldSessions {
		r.Write(fmt.Sprintf("%s/sessions/old-%d/journal", r.State, i), "")
	}
	config := r.Home + "/.claude.json"
	r.Write(config, `{"history":"`+strings.Repeat("x", configSize)+`",`+r.Read(config)[1:])

	payload, _ := json.Marshal(rig.Input{"hook_event_name": "UserPromptSubmit", "prompt": "Go on", "session_id": session, "transcript_path": transcript})
	return func(int) float64 {
		addLine()
		r.Run("sh", "-c", `echo >> "$0"`, config)
		var out strings.Builder
		cmd := r.Command(r.State+"/bin/agent-hud-hook", "hook", "claude")
		cmd.Stdout = &out
		ms := wallMS(b, cmd, env, payload)
		if strings.Contains(gjson.Get(out.String(), "hookSpecificOutput.additionalContext").Str, card()) {
			b.Fatal("the hook sent a second card")
		}
		return ms
	}
}

// BenchmarkIdle watches the pane and the keeper of a session that has done some work and now waits for a prompt.
func BenchmarkIdle(b *testing.B) {
	r := rig.New(b)
	_, hud := busySession(r)
	time.Sleep(settleTime)
	pids := map[string]int{"pane": hud.PID()}
	for _, p := range r.Processes() {
		if slices.Contains(p.Args, "keeper") {
			pids["keeper"] = p.PID
		} else if slices.Contains(p.Args, "monitor") {
			pids["monitor"] = p.PID
		}
	}

	start, spent := time.Now(), map[int]time.Duration{}
	for _, pid := range pids {
		spent[pid] = r.CPUTime(pid)
	}
	for b.Loop() {
		time.Sleep(idleWindow)
	}
	b.ReportMetric(0, "ns/op")
	for name, pid := range pids {
		b.ReportMetric(100*float64(r.CPUTime(pid)-spent[pid])/float64(time.Since(start)), name+"-%core")
		b.ReportMetric(r.MemoryMiB(pid, "VmHWM"), name+"-peak-MiB")
	}
}

// emptyProgram is the yardstick. Agents run a copy of agent-hud, and a copy starts a tenth sooner than the
// linker's own file, so this is one too.
func emptyProgram(b *testing.B, r *rig.Rig) string {
	empty := filepath.Join(r.Temp, "empty")
	if err := rig.Build(rig.Source("e2e/testdata/empty"), empty+".built"); err != nil {
		b.Fatal(err)
	}
	r.Run("cp", empty+".built", empty)
	return empty
}

func busySession(r *rig.Rig) (*rig.Claude, *rig.Pane) {
	addCGC(r)
	r.Run("agent-hud", "cgc", "index")
	claude := r.Claude("--allowedTools", "Bash")
	var calls []rig.Reply
	for i := range warmUpCalls {
		calls = append(calls, rig.Bash(fmt.Sprint("seq ", i)))
	}
	claude.Ask("count", calls...)
	hud := claude.Beside()
	hud.Shows("idle", "clean", fmt.Sprint("seq ", warmUpCalls-1))
	return claude, hud
}

// wallMS first pauses, as an agent does between hooks, so the pane's answer to one run does not slow the next.
func wallMS(b *testing.B, cmd *exec.Cmd, env []string, stdin []byte) float64 {
	cmd.Env, cmd.Stdin = slices.Concat(cmd.Env, env), bytes.NewReader(stdin)
	time.Sleep(20 * time.Millisecond)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start).Seconds() * 1000
}

func median(values []float64) float64 { return percentile(values, 50) }

func percentile(values []float64, p int) float64 {
	slices.Sort(values)
	return values[len(values)*p/100]
}
