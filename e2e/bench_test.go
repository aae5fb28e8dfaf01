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

// emptyProgram is the yardstick.
func emptyProgram(b *testing.B, r *rig.Rig) string {
	built := filepath.Join(b.TempDir(), "empty")
	if err := rig.Build(rig.Source("e2e/testdata/empty"), built); err != nil {
		b.Fatal(err)
	}
	return installedCopy(r, built)
}

// installedCopy copies a program, as every way of installing one does. A copy starts a tenth sooner than the linker's own file.
func installedCopy(r *rig.Rig, built string) string {
	r.Run("cp", built, r.Temp)
	return filepath.Join(r.Temp, filepath.Base(built))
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
