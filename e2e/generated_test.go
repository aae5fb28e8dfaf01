//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

const megabyte = 1_000_000

// generatedSession is a Claude Code session that a benchmark plays: it writes the transcript and calls the hooks.
// The agent's process only sleeps.
type generatedSession struct {
	r              *rig.Rig
	id, transcript string
	pid            int
	env            []string
	calls          int
	hookCPU        time.Duration // used by all its hooks so far
}

// Each call of a tool is two lines of a reply and one of a result, in the shape that Claude Code writes: 2 KB a line.
const (
	lineHead = `{"parentUuid":"4f4b2242-7ede-48d5-841e-%012[1]d","isSidechain":false,`
	lineTail = `"uuid":"aaf246ad-ee8a-4684-9f35-%012[1]d","timestamp":"%[2]s","userType":"external","entrypoint":"cli",` +
		`"cwd":"/home/dev/shop","sessionId":"%[3]s","version":"2.1.358","gitBranch":"main"}` + "\n"
	replyHead = lineHead + `"message":{"id":"msg_%[1]d","type":"message","role":"assistant","model":"claude-sonnet-4-5-20250929","content":[`
	replyTail = `],"stop_reason":"tool_use","usage":{"input_tokens":28,"cache_creation_input_tokens":500,"cache_read_input_tokens":%[5]d,` +
		`"output_tokens":543,"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":500}}},` +
		`"requestId":"req_%[1]d","type":"assistant",` + lineTail
	oneCall = replyHead + `{"type":"text","text":"%.500[4]s"}` + replyTail +
		replyHead + `{"type":"tool_use","id":"toolu_%[1]d","name":"Bash","input":{"command":"go test ./part%[1]d/...","description":"Run the tests"}}` + replyTail +
		lineHead + `"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%[1]d","type":"tool_result","content":"%[4]s"}]},` +
		`"toolUseResult":{"stdout":"%[4]s","stderr":"","interrupted":false},` + lineTail
)

var toolOutput = strings.Repeat(`ok  \tshop/cart\t0.012s \"cached\" result\n`, 40)

// resumeGenerated writes a transcript of the given size, and starts an agent that resumes it.
func resumeGenerated(b *testing.B, r *rig.Rig, id string, size int) *generatedSession {
	s := &generatedSession{r: r, id: id, transcript: filepath.Join(r.Home, ".claude/projects/-shop", id+".jsonl")}
	r.Write(s.transcript, "")
	agent := r.Command("sleep", "3600")
	if err := errors.Join(s.appendCalls(time.Now().Add(-time.Hour), size), agent.Start()); err != nil {
		b.Fatal(err)
	}
	go agent.Wait() //nolint:errcheck // It is killed.
	s.pid = agent.Process.Pid
	s.env = []string{fmt.Sprint("CLAUDE_PID=", s.pid), "CLAUDE_PROJECT_DIR=" + r.Workspace}
	if err := s.hook(`"hook_event_name":"SessionStart","source":"resume"`); err != nil {
		b.Fatal(err)
	}
	return s
}

// appendCalls adds whole calls to the transcript, 10 ms apart, until it has grown by at least size bytes.
func (s *generatedSession) appendCalls(at time.Time, size int) error {
	file, err := os.OpenFile(s.transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for written := 0; written < size && err == nil; s.calls++ {
		var n int
		n, err = fmt.Fprintf(out, oneCall, s.calls, at.UTC().Format("2006-01-02T15:04:05.000Z"), s.id, toolOutput, 20_000+s.calls%300*500)
		written, at = written+n, at.Add(10*time.Millisecond)
	}
	return errors.Join(err, out.Flush(), file.Close())
}

// callTool plays one call: its first hook, its lines in the transcript and its last hook.
func (s *generatedSession) callTool() error {
	command := fmt.Sprintf("go test ./part%d/...", s.calls)
	before, after := s.toolEvent("PreToolUse", command), s.toolEvent("PostToolUse", command)
	return errors.Join(s.hook(before), s.appendCalls(time.Now(), 1), s.hook(after))
}

// toolEvent is the fields of a hook about the session's next call.
func (s *generatedSession) toolEvent(event, command string) string {
	return fmt.Sprintf(`"hook_event_name":%q,"tool_name":"Bash","tool_use_id":"toolu_%d","tool_input":{"command":%q}`, event, s.calls, command)
}

func (s *generatedSession) hook(fields string) error {
	cmd := s.r.Command("agent-hud-hook", "hook", "claude")
	cmd.Env, cmd.Stdin = slices.Concat(cmd.Env, s.env), bytes.NewReader(s.payload(fields))
	if err := cmd.Run(); err != nil {
		return err
	}
	s.hookCPU += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return nil
}

func (s *generatedSession) payload(fields string) []byte {
	return fmt.Appendf(nil, `{"session_id":%q,"transcript_path":%q,"cwd":"/tmp",%s}`, s.id, s.transcript, fields)
}

// statusInput differs for each n, as it does after each reply.
func (s *generatedSession) statusInput(n int) []byte {
	return s.payload(fmt.Sprintf(`"model":{"id":"claude-sonnet-4-5","display_name":"Sonnet 4.5"},"workspace":{"current_dir":"/tmp","project_dir":"/tmp"},`+
		`"version":"2.1.358","cost":{"total_cost_usd":%d},"context_window":{"context_window_size":200000,"used_percentage":45,`+
		`"total_input_tokens":90000,"total_output_tokens":10,"current_usage":{"input_tokens":%d}}`, n, 90_000+n))
}
