package claude

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

// hookEvents are the events that the plugin asks for, with commandEvent and newerEvents. Each costs the
// agent a process, so these are left out:
//
//	WorktreeCreate, WorktreeRemove   a silent hook breaks `claude -w`
//	MessageDisplay                   it runs while text is drawn; Stop has the last words
//	PreCompact, PostCompact          they add lines to the screen, and SessionStart tells the same
//	Notification                     late; PermissionRequest and the status file tell of a wait at once
//	Elicitation, ElicitationResult   the status file is what tells of waits other than for permission
//	PermissionDenied                 it does not fire for a No or a deny rule; PostToolBatch ends those calls
//	TaskCreated, TaskCompleted       the results of the calls tell the same
//	TeammateIdle                     it follows the teammate's SubagentStop
//	PreModelSwitch                   the switch may yet be refused
//	CwdChanged, DirectoryAdded       neither moves the session, and /cd fires no event
//	ConfigChange, FileChanged        we read the files ourselves
//	Setup, InstructionsLoaded, PreSkillShellCommand   nothing that we show depends on them
var hookEvents = []string{
	"SessionStart", "SessionEnd", "UserPromptSubmit", "Stop", "StopFailure",
	"PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure", "PostToolBatch",
	"SubagentStart", "SubagentStop",
}

const commandEvent = "UserPromptExpansion"

// DecodeHook implements host.Host. Claude Code starts a process for each payload.
func (Host) DecodeHook(in io.Reader, out io.Writer, now func() time.Time, handle func(host.Message)) error {
	read, err := host.ReadHookPayload(in, now())
	if err != nil {
		return err
	}
	p := payload{read}
	p.Transcript, p.Identify = p.Text("transcript_path"), p.identify
	name := p.Text("hook_event_name")
	p.decode(name)
	if p.Trigger == host.Command || name == "SessionStart" || name == "UserPromptSubmit" || name == "SubagentStart" {
		p.Inject = func(text host.Injection) error { return json.NewEncoder(out).Encode(p.reply(name, text)) }
	}
	handle(p.Message)
	return nil
}

func (p *payload) reply(event string, text host.Injection) map[string]any {
	if p.Trigger == host.Command {
		// Blocking the command shows the reason to the user, and keeps it from the model.
		return map[string]any{"decision": "block", "reason": text.User}
	}
	return host.ContextReply(event, text)
}

// payload has the methods that decode this host's hooks.
type payload struct{ host.HookPayload }

func (p *payload) decode(name string) {
	switch name {
	case "SessionStart":
		p.sessionStart()
	case "SessionEnd":
		if reason := p.Text("reason"); reason != "clear" && reason != "resume" {
			p.Trigger = host.Exit
		}
		p.Emit(session.Event{Kind: session.Closed})
	case "UserPromptSubmit":
		p.Trigger = host.Prompt
		p.Emit(p.withSettings(promptEvent(p.Text("prompt_id"), p.Text("prompt"))))
		if name := p.Text("session_title"); name != "" {
			p.Emit(session.Event{Kind: session.Named, Text: name})
		}
		taskNotification(p.Text("prompt"), p.Emit)
	case commandEvent:
		if p.Text("command_name") == pluginName+":cgc" {
			p.Trigger, p.Args = host.Command, p.Text("command_args")
		}
	case "Stop":
		p.stop()
	case "StopFailure":
		p.endTurn(session.Event{Outcome: session.Failed, Text: host.APIError(p.Text("error"), p.Text("last_assistant_message"))})
	case "Interrupt":
		p.endTurn(session.Event{Outcome: session.Interrupted})
	case "PreToolUse":
		p.Emit(p.withSettings(p.withModel(p.call().started())))
	case "PermissionRequest":
		p.Emit(p.call().waitStarted())
	case "PostToolUse":
		if tool := p.call().Name; p.Subagent == "" && (tool == "EnterWorktree" || tool == "ExitWorktree") {
			p.Trigger = host.Move
		}
		p.GraphAnswered = p.call().graphAnswered(p.Raw("tool_response"))
		p.call().succeeded(p.Raw("tool_response"), p.Emit)
	case "PostToolUseFailure":
		outcome := session.Failed
		if p.Get("is_interrupt").Bool() {
			outcome = session.Interrupted
		}
		p.Emit(p.call().ended(outcome))
	case "PostToolBatch":
		p.endBatch()
	case "SubagentStart":
		p.Trigger = host.SubagentStart
		p.Emit(session.Event{Kind: session.AgentStarted, ID: p.Subagent, Name: p.Text("agent_type")})
	case "SubagentStop":
		p.noteAgentTranscript()
		// One with no type is a compaction.
		if p.Text("agent_type") != "" {
			p.Emit(session.Event{Kind: session.AgentEnded, ID: p.Subagent, Outcome: session.Done})
		}
	case "PostModelSwitch":
		p.Emit(session.Event{Kind: session.ModelChosen, Model: modelID(p.Text("to_model"))})
	}
}

func (p *payload) sessionStart() {
	switch source := p.Text("source"); source {
	case "compact":
		p.Trigger = host.Compaction
		p.Emit(session.Event{Kind: session.Compacted})
		return
	case "fork":
		p.Trigger = host.Resume
		p.Emit(session.Event{Kind: session.Forked})
	case "resume":
		p.Trigger = host.Resume
	default:
		p.Trigger = host.Start
	}
	p.Emit(session.Event{Kind: session.Started})
	if p.Text("model") != "" {
		p.Emit(p.withModel(session.Event{Kind: session.ModelChosen}))
	}
}

// stop ends the turn tentatively: the user's own Stop hooks run beside ours, and any of them may block.
func (p *payload) stop() {
	if words := p.Text("last_assistant_message"); words != "" {
		p.Emit(host.LastWords(words))
	}
	end := session.Event{Outcome: session.Done, Tentative: true}
	listTasks(p.Fields, &end, p.Emit)
	p.endTurn(end)
}

func (p *payload) endTurn(e session.Event) {
	p.Trigger, e.Kind = host.TurnEnd, session.TurnEnded
	p.Emit(p.withSettings(p.withModel(e)))
}

// endBatch ends the calls that get no other end hook: invalid ones, and those that
// a rule denied. For any other call, its own result outranks Denied.
func (p *payload) endBatch() {
	for _, f := range p.Objects("tool_calls") {
		if c := callOf(f); strings.HasPrefix(f.Text("tool_response"), "<tool_use_error>") {
			p.Emit(c.ended(session.Failed))
		} else {
			p.Emit(session.Event{Kind: session.ToolEnded, ID: c.ID, Outcome: session.Denied})
		}
	}
}

func (p *payload) call() call { return callOf(p.Fields) }

func callOf(f host.Fields) call {
	c := newCall(f.Text("tool_use_id"), f.Text("tool_name"), f.Object("tool_input"))
	c.Took = f.Millis("duration_ms")
	return c
}

func (p *payload) withModel(e session.Event) session.Event {
	e.Model, e.Window = modelID(p.Text("model")), int(p.Get("context_window").Get("context_window_size").Int())
	return e
}

func (p *payload) withSettings(e session.Event) session.Event {
	e.Mode, e.Effort = p.Text("permission_mode"), p.Object("effort").Text("level")
	return e
}

// modelID drops the mark of the long context, which transcripts leave out.
func modelID(name string) string { return strings.TrimSuffix(name, longContextMark) }

// promptEvent distinguishes a typed prompt from a background task's notification.
func promptEvent(id, text string) session.Event {
	if strings.HasPrefix(text, notificationTag) {
		return session.Event{Kind: session.TurnStarted}
	}
	if command := between(text, "command-name"); command != "" && strings.HasPrefix(text, "<") {
		text = strings.TrimSpace(command + " " + between(text, "command-args"))
	}
	return session.Event{Kind: session.Prompted, ID: id, Text: text}
}
