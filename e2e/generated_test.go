//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agent-hud/e2e/rig"
	"agent-hud/e2e/workday"
	"agent-hud/internal/proc"
)

const megabyte = 1_000_000

// generatedSession is a Claude Code session that a benchmark plays: it writes the transcript and calls the hooks.
// The agent's process only sleeps.
type generatedSession struct {
	r              *rig.Rig
	id, transcript string
	pid            int
	env            []string
	day            *workday.Session
	hookCPU        time.Duration // used by all its hooks so far
}

// resumeGenerated writes a transcript of the given size, and starts an agent that resumes it.
func resumeGenerated(b *testing.B, r *rig.Rig, id string, size int) *generatedSession {
	s := &generatedSession{r: r, id: id, transcript: filepath.Join(r.Home, ".claude/projects/-shop", id+".jsonl")}
	s.day = workday.New(id, 1, time.Now().Add(-time.Hour))
	r.Write(s.transcript, "")
	agent := r.Command("sleep", "3600")
	if err := errors.Join(s.extend(func(w io.Writer) error { return s.day.WriteTurns(w, size) }), agent.Start()); err != nil {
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

// list adds the agent to Claude Code's own list.
func (s *generatedSession) list() {
	process, _ := proc.Of(s.pid)
	s.r.Write(fmt.Sprintf("%s/.claude/sessions/%d.json", s.r.Home, s.pid), fmt.Sprintf(
		`{"pid":%d,"procStart":"%d","sessionId":%q,"cwd":%q,"kind":"interactive","status":"idle","statusUpdatedAt":%d}`,
		s.pid, process.Start, s.id, s.r.Workspace, time.Now().UnixMilli()))
}

func (s *generatedSession) extend(write func(io.Writer) error) error {
	file, err := os.OpenFile(s.transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// appendCommand adds a call of Bash to the transcript, as of now.
func (s *generatedSession) appendCommand(command string) error {
	s.day.At = time.Now()
	return s.extend(func(w io.Writer) error { return s.day.WriteCommand(w, command) })
}

// callTool plays one call: its first hook, its lines in the transcript and its last hook.
func (s *generatedSession) callTool() error {
	command := fmt.Sprintf("go test ./part%d/...", s.day.Calls["Bash"])
	before, after := s.toolEvent("PreToolUse", command), s.toolEvent("PostToolUse", command)
	return errors.Join(s.hook(before), s.appendCommand(command), s.hook(after))
}

// toolEvent is the fields of a hook about the session's next call.
func (s *generatedSession) toolEvent(event, command string) string {
	return fmt.Sprintf(`"hook_event_name":%q,"tool_name":"Bash","tool_use_id":%q,"tool_input":{"command":%q}`, event, s.day.NextCallID(), command)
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
