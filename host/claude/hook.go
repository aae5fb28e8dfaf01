package claude

import (
	"encoding/json"
	"errors"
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
	at := now()
	fields, err := host.ReadPayload(in)
	if err != nil {
		return err
	}
	p := payload{Fields: fields}
	p.Session, p.Subagent = p.Text("session_id"), p.Text("agent_id")
	if p.Session == "" {
		return errors.New("the payload names no session")
	}
	p.stamp = session.Event{At: at, Session: p.Session, Agent: p.Subagent}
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

// payload is one hook payload and the Message being decoded from it.
type payload struct {
	host.Fields
	host.Message
	stamp session.Event
}

func (p *payload) emit(e session.Event) { p.Events = append(p.Events, host.WithOrigin(e, p.stamp)) }

func (p *payload) decode(name string) {
	switch name {
	case "SessionStart":
		p.sessionStart()
	case "SessionEnd":
		if reason := p.Text("reason"); reason != "clear" && reason != "resume" {
			p.Trigger = host.Exit
		}
		p.emit(session.Event{Kind: session.Closed})
	case "UserPromptSubmit":
		p.Trigger = host.Prompt
		p.emit(p.withSettings(promptEvent(p.Text("prompt_id"), p.Text("prompt"))))
		if name := p.Text("session_title"); name != "" {
			p.emit(session.Event{Kind: session.Named, Text: name})
		}
		taskNotification(p.Text("prompt"), p.emit)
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
		p.emit(p.withSettings(p.withModel(p.call().started())))
	case "PermissionRequest":
		p.emit(p.call().waitStarted())
	case "PostToolUse":
		if tool := p.call().Name; p.Subagent == "" && (tool == "EnterWorktree" || tool == "ExitWorktree") {
			p.Trigger = host.Move
		}
		p.GraphAnswered = p.call().graphAnswered(p.Raw("tool_response"))
		p.call().succeeded(p.Raw("tool_response"), p.emit)
	case "PostToolUseFailure":
		outcome := session.Failed
		if p.Get("is_interrupt").Bool() {
			outcome = session.Interrupted
		}
		p.emit(p.call().ended(outcome))
	case "PostToolBatch":
		p.endBatch()
	case "SubagentStart":
		p.Trigger = host.SubagentStart
		p.emit(session.Event{Kind: session.AgentStarted, ID: p.Subagent, Name: p.Text("agent_type")})
	case "SubagentStop":
		p.noteAgentTranscript()
		// One with no type is a compaction.
		if p.Text("agent_type") != "" {
			p.emit(session.Event{Kind: session.AgentEnded, ID: p.Subagent, Outcome: session.Done})
		}
	case "PostModelSwitch":
		p.emit(session.Event{Kind: session.ModelChosen, Model: modelID(p.Text("to_model"))})
	}
}

func (p *payload) sessionStart() {
	switch source := p.Text("source"); source {
	case "compact":
		p.Trigger = host.Compaction
		p.emit(session.Event{Kind: session.Compacted})
		return
	case "fork":
		p.Trigger = host.Resume
		p.emit(session.Event{Kind: session.Forked})
	case "resume":
		p.Trigger = host.Resume
	default:
		p.Trigger = host.Start
	}
	p.emit(session.Event{Kind: session.Started})
	if p.Text("model") != "" {
		p.emit(p.withModel(session.Event{Kind: session.ModelChosen}))
	}
}

// stop ends the turn tentatively: the user's own Stop hooks run beside ours, and any of them may block.
func (p *payload) stop() {
	if words := p.Text("last_assistant_message"); words != "" {
		p.emit(host.LastWords(words))
	}
	end := session.Event{Outcome: session.Done, Tentative: true}
	listTasks(p.Fields, &end, p.emit)
	p.endTurn(end)
}

func (p *payload) endTurn(e session.Event) {
	p.Trigger, e.Kind = host.TurnEnd, session.TurnEnded
	p.emit(p.withSettings(p.withModel(e)))
}

// endBatch ends the calls that get no other end hook: invalid ones, and those that
// a rule denied. For any other call, its own result outranks Denied.
func (p *payload) endBatch() {
	for _, f := range p.Objects("tool_calls") {
		if c := callOf(f); strings.HasPrefix(f.Text("tool_response"), "<tool_use_error>") {
			p.emit(c.ended(session.Failed))
		} else {
			p.emit(session.Event{Kind: session.ToolEnded, ID: c.ID, Outcome: session.Denied})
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
