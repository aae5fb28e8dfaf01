package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"agent-hud/fifo"
	"agent-hud/internal/proc"
	"agent-hud/session"
)

// This file is for agents that run a command for each event, with a JSON payload on its input.

// AlwaysSucceed starts a script that is silent on stderr and exits 0, unless it ends with `trap - EXIT`.
// Only a trap holds when the shell itself cannot fork. It drains the input, or the agent's write would fail.
const AlwaysSucceed = `exec 2>/dev/null; trap 'command -v cat >/dev/null && exec cat >/dev/null; exit 0' EXIT; trap exit HUP INT QUIT TERM; `

// payloadBufferSize holds most payloads without a copy. A new process pays only for the pages that it fills.
const payloadBufferSize = 512 << 10

// ReadPayload reads such a command's whole input.
func ReadPayload(in io.Reader) (Fields, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, payloadBufferSize))
	_, err := buffer.ReadFrom(io.LimitReader(in, fifo.LineLimit+1))
	raw := buffer.Bytes()
	switch {
	case err != nil:
		return Fields{}, err
	case len(raw) > fifo.LineLimit:
		// Closing early would fail the agent's write, which it shows as an error.
		_, _ = io.Copy(io.Discard, in)
		return Fields{}, fmt.Errorf("skipped a payload over %d MiB", fifo.LineLimit>>20)
	case !validJSON(raw):
		return Fields{}, errors.New("the payload is not JSON")
	}
	return FieldsOf(raw), nil
}

// HookPayload is one hook's input, and the Message being decoded from it.
type HookPayload struct {
	Fields
	Message
	// Origin has the time, session and agent of the payload's events.
	Origin session.Event
}

// ReadHookPayload reads the input of a hook that started at this time.
func ReadHookPayload(in io.Reader, at time.Time) (HookPayload, error) {
	fields, err := ReadPayload(in)
	if err != nil {
		return HookPayload{}, err
	}
	p := HookPayload{Fields: fields}
	p.Session, p.Subagent = p.Text("session_id"), p.Text("agent_id")
	if p.Session == "" {
		return HookPayload{}, errors.New("the payload names no session")
	}
	p.Origin = session.Event{At: at, Session: p.Session, Agent: p.Subagent}
	return p, nil
}

// Emit adds an event to the message.
func (p *HookPayload) Emit(e session.Event) { p.Events = append(p.Events, WithOrigin(e, p.Origin)) }

// ContextReply is the JSON with which the hook for an event gives text to the model and the user.
func ContextReply(event string, text Injection) map[string]any {
	reply := map[string]any{}
	if text.Model != "" {
		reply["hookSpecificOutput"] = map[string]string{"hookEventName": event, "additionalContext": text.Model}
	}
	if text.User != "" {
		reply["systemMessage"] = text.User
	}
	return reply
}

// AgentProcess identifies the agent that runs this hook, by the pid that the hook's command line put in a variable.
func AgentProcess(variable string) (proc.ID, error) {
	pid, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		pid = os.Getppid()
	}
	return proc.Of(pid)
}
