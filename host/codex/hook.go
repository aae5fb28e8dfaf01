package codex

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"time"

	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/terminal"
)

// hookEvents are the events that we ask for. The rollout tells of compactions, so those hooks are left out.
var hookEvents = []string{
	"SessionStart", "SessionEnd", "UserPromptSubmit", "Stop", "Interrupt",
	"PreToolUse", "PermissionRequest", "PostToolUse", "SubagentStart", "SubagentStop",
}

// DecodeHook implements host.Host. Codex starts a process for each payload.
func (Host) DecodeHook(in io.Reader, out io.Writer, now func() time.Time, handle func(host.Message)) error {
	read, err := host.ReadHookPayload(in, now())
	if err != nil {
		return err
	}
	p := payload{read}
	p.Identify = p.identify
	if p.Subagent == "" {
		p.Transcript = p.Text("transcript_path")
	}
	name := p.Text("hook_event_name")
	p.decode(name)
	switch p.Trigger {
	case host.Start, host.Resume, host.Prompt:
		// Codex ends no session before it exits. A server goes on with all of them.
		_, shared, _ := p.agent()
		p.ImpliesSwitch, p.TerminalUnknown = true, shared
		fallthrough
	case host.Compaction, host.SubagentStart:
		p.Inject = func(text host.Injection) error { return json.NewEncoder(out).Encode(host.ContextReply(name, text)) }
	default:
	}
	handle(p.Message)
	return nil
}

// payload has the methods that decode this host's hooks.
type payload struct{ host.HookPayload }

func (p *payload) decode(name string) {
	switch name {
	case "PreToolUse":
		p.toolStarted()
	case "PermissionRequest":
		call := p.call(session.ToolStarted)
		p.Emit(session.Event{Kind: session.WaitStarted, Name: call.Name, Text: "allow " + call.Name + ": " + cmp.Or(call.Text, "a call")})
	case "PostToolUse":
		p.toolEnded()
	case "SubagentStart":
		// One that was forked has its parent's conversation, and so the card.
		if headerOf(p.Text("transcript_path"), "forked_from_id") == "" {
			p.Trigger = host.SubagentStart
		}
		p.Emit(session.Event{Kind: session.AgentStarted, ID: p.Subagent, Model: p.Text("model"), Background: true})
	case "SubagentStop":
		p.Emit(session.Event{Kind: session.AgentEnded, ID: p.Subagent, Outcome: session.Done})
	default:
		if p.Subagent == "" {
			p.decodeMainThread(name)
		} else if name == "SessionStart" && p.Is("source", "compact") {
			p.Trigger = host.Compaction
		}
	}
}

func (p *payload) decodeMainThread(name string) {
	switch name {
	case "SessionStart":
		p.sessionStart()
	case "SessionEnd":
		p.Trigger = host.Exit
		p.Emit(session.Event{Kind: session.Closed})
	case "UserPromptSubmit":
		p.Trigger = host.Prompt
		p.Emit(session.Event{Kind: session.Prompted, ID: p.Text("turn_id"), Text: p.Text("prompt"), Mode: p.Text("permission_mode")})
	case "Stop":
		if words := p.Text("last_assistant_message"); words != "" {
			p.Emit(host.LastWords(words))
		}
		// The user's own Stop hooks run beside ours, and any of them may block.
		p.Trigger = host.TurnEnd
		p.Emit(session.Event{Kind: session.TurnEnded, Outcome: session.Done, Tentative: true})
	case "Interrupt":
		p.Trigger = host.TurnEnd
		p.Emit(session.Event{Kind: session.TurnEnded, Outcome: session.Interrupted})
	}
}

// sessionStart comes only with the next prompt, so it is the rollout that dates a fork or a compaction.
func (p *payload) sessionStart() {
	switch p.Text("source") {
	case "compact":
		p.Trigger = host.Compaction
		return
	case "resume", "fork":
		p.Trigger = host.Resume
	default:
		p.Trigger = host.Start
	}
	p.Emit(session.Event{Kind: session.Started})
	p.Emit(session.Event{Kind: session.ModelChosen, Model: p.Text("model")})
}

// agent finds the Codex that runs this hook. If that is a server, which several terminals share, each of its
// sessions counts as an agent of its own.
func (p *payload) agent() (agent proc.ID, shared bool, err error) {
	agent, err = host.AgentProcess(pidEnv)
	if shared = subcommandOf(argumentsOf(agent)) == "app-server"; shared {
		agent.Part = host.Hash([]byte(p.Session))
	}
	return agent, shared, err
}

// identify describes the session from inside one of its hooks.
func (p *payload) identify() (registry.Record, error) {
	agent, shared, err := p.agent()
	rec := registry.Record{
		ID: p.Session, Host: Host{}.Name(), Dir: p.Text("cwd"), Transcript: p.Transcript, Process: agent,
		Attended: shared || isInteractive(argumentsOf(agent)), Env: environment(),
	}
	if !shared {
		rec.Terminal = terminal.CurrentPane(os.Getenv)
	}
	return rec, err
}
