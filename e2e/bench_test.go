//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

const (
	warmUpCalls = 50
	settleTime  = 5 * time.Second
	idleWindow  = time.Minute
)

// BenchmarkHook times whole hook processes that feed a live session and its pane, each paired with an empty Go program.
func BenchmarkHook(b *testing.B) {
	r := rig.New(b)
	kept, empty := filepath.Join(r.State, "bin/agent-hud-hook"), emptyProgram(b, r)
	claude, _ := busySession(r)
	session, env := claude.SessionID(), claude.HookEnv()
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
			var hookMS, emptyMS, ratios []float64
			for b.Loop() {
				serial++
				c.payload["tool_use_id"], c.payload["prompt_id"] = fmt.Sprint("call-", serial), fmt.Sprint("prompt-", serial)
				payload, _ := json.Marshal(c.payload)
				hook := wallMS(b, r.Command(kept, "hook", "claude"), env, payload)
				yardstick := wallMS(b, r.Command(empty), env, nil)
				hookMS, emptyMS, ratios = append(hookMS, hook), append(emptyMS, yardstick), append(ratios, hook/yardstick)
			}
			if added := r.Status().Get(c.counter).Int() - before; added != int64(len(ratios)) {
				b.Fatalf("%d hooks added %d to %s", len(ratios), added, c.counter)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(hookMS), "hook-ms")
			b.ReportMetric(median(emptyMS), "empty-ms")
			b.ReportMetric(median(ratios), "hook/empty")
		})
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
