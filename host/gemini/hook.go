package gemini

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/terminal"
)

// payload has the methods that decode this host's hooks.
type payload struct{ host.HookPayload }

// DecodeHook implements host.Host. Gemini CLI starts a process for each payload.
func (Host) DecodeHook(in io.Reader, out io.Writer, now func() time.Time, handle func(host.Message)) error {
	read, err := host.ReadHookPayload(in, now())
	if err != nil {
		return err
	}
	p := payload{read}
	p.Transcript, p.Identify, p.CardWithRequests = p.Text("transcript_path"), p.identify, true
	p.decode(p.Text("hook_event_name"))
	if p.Trigger == host.Prompt || p.Trigger == host.Command || p.Trigger == host.Request {
		p.Inject = func(text host.Injection) error {
			reply, err := p.reply(text)
			if err != nil {
				return err
			}
			return json.NewEncoder(out).Encode(reply)
		}
	}
	handle(p.Message)
	return nil
}

func (p *payload) decode(name string) {
	switch name {
	case "SessionStart":
		p.Trigger, p.ImpliesSwitch = host.Start, true
		if p.Is("source", "resume") {
			p.Trigger, p.Transcript = host.Resume, resumedFile(p.Transcript, p.Session)
		}
		p.Emit(session.Event{Kind: session.Started})
	case "SessionEnd":
		if p.Trigger = host.Exit; p.Is("reason", "clear") {
			p.Trigger = host.Leave
		}
		p.Transcript = "" // It may be the file that a resume left unused.
		p.Emit(session.Event{Kind: session.Closed})
	case "BeforeAgent":
		text := typedText(p.Text("prompt"))
		if args, isCommand := strings.CutPrefix(text, commandPrompt); isCommand {
			p.Trigger, p.Args = host.Command, args
			return
		}
		p.Trigger, p.ImpliesSwitch = host.Prompt, true // /resume fires no hook.
		p.Emit(session.Event{Kind: session.Prompted, Text: text})
	case requestEvent:
		p.Trigger = host.Request
	case "Notification":
		if p.Is("notification_type", "ToolPermission") {
			p.waitStarted(p.Object("details"))
		}
	case "AfterTool":
		// cgc reports its errors as answers.
		isQuery := host.LookupKind("mcp__server__"+p.Object("mcp_context").Text("tool_name"), "") == session.GraphQuery
		p.GraphAnswered = isQuery && strings.Contains(string(p.Object("tool_response").Raw("llmContent")), `\"success\": true`)
	case "AfterAgent":
		p.Trigger = host.TurnEnd
		// The payload's words are those of the whole turn.
		if last := lastMessage(p.Transcript); last.Is("type", "gemini") && textOf(last, "content") != "" {
			said := host.LastWords(textOf(last, "content"))
			said.At, _ = last.Time("timestamp")
			p.Emit(said)
		}
		p.Emit(session.Event{Kind: session.TurnEnded, Outcome: session.Done})
	}
}

func (p *payload) reply(text host.Injection) (map[string]any, error) {
	switch p.Trigger {
	case host.Request:
		return p.cardReply(text.Model)
	case host.Command:
		return map[string]any{"decision": "deny", "reason": text.User}, nil
	}
	return host.ContextReply("BeforeAgent", text), nil
}

func (p *payload) identify() (registry.Record, error) {
	agent, err := host.AgentProcess(agentEnv)
	return registry.Record{
		ID: p.Session, Host: Host{}.Name(), Dir: p.Text("cwd"), Transcript: p.Transcript, Process: agent,
		Attended: attended(agent), Terminal: terminal.CurrentPane(os.Getenv), Env: environment(),
	}, err
}

// attended reports whether Gemini CLI shows its screen, which it does not if its input or output is redirected.
// That is slow to learn on macOS and does not change, so an earlier hook's answer is kept.
func attended(agent proc.ID) bool {
	if known, _ := registry.Current(agent); known.ID != "" {
		return known.Attended
	}
	return !headless(agent.Args()) && !agent.Redirected()
}
