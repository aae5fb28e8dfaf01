package claude

import (
	"cmp"
	"strings"

	"agent-hud/host"
	"agent-hud/session"
)

func (t *transcript) user(line host.Fields) {
	message := line.Object("message")
	text := message.Text("content")
	typed := text != ""
	for _, block := range message.Objects("content") {
		if block.Is("type", "tool_result") {
			t.result(block, line)
		} else if !typed {
			text, typed = block.Text("text"), true
		}
	}
	if !typed {
		return
	}
	switch {
	case t.Agent != "" || line.Get("isCompactSummary").Bool() || isSidechain(line):
	case strings.HasPrefix(text, interruptMark):
		t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Interrupted})
	default:
		t.userText(line, text)
	}
}

// userText decides who wrote a message. Claude Code marks the origin of what a person types, except in old
// versions and when a script drives it. So in a file that has such marks, text without one is a program's.
func (t *transcript) userText(line host.Fields, text string) {
	origin, isMeta := line.Object("origin").Text("kind"), line.Get("isMeta").Bool()
	t.MarksOrigin = t.MarksOrigin || origin == "human"
	unmarked := !t.MarksOrigin || strings.HasPrefix(line.Text("entrypoint"), "sdk")
	switch {
	case isMeta && strings.HasPrefix(text, "Stop hook feedback:"):
		t.emit(session.Event{Kind: session.TurnContinued})
	case origin == "" && strings.HasPrefix(text, "<bash-"):
		t.shellRecord(line, text)
	case isMeta && (origin == "" || origin == "human"), origin == "" && strings.HasPrefix(text, "<"):
		// A note beside a prompt, or the log of a built-in command, starts no turn.
		t.emit(session.Event{Kind: session.Injected, Text: text})
	case origin == "human" || origin == "" && unmarked && !strings.Contains(text, "<teammate-message "):
		t.prompt(line.Text("uuid"), text, line.Text("permissionMode"), false)
	default:
		t.emit(session.Event{Kind: session.Injected, ID: line.Text("promptId"), Text: text})
		t.emit(session.Event{Kind: session.TurnStarted})
	}
}

// shellRecord reads a command that the person typed after `!`, or its output. No hook tells of either.
// The output names an origin only if the model is asked about it, and the command is then that turn's prompt.
func (t *transcript) shellRecord(line host.Fields, text string) {
	command := t.ShellCommand
	t.ShellCommand = session.Preview(between(text, "bash-input"))
	if command != "" && line.Raw("turnOrigin") != nil {
		t.prompt(line.Text("uuid"), "!"+command, "", false)
	}
}

// queuedPrompt reads a message that arrived during a turn, and was handed to the model within it.
func (t *transcript) queuedPrompt(attachment host.Fields, uuid string) {
	prompt := attachment.Get("prompt")
	text := cmp.Or(prompt.Str, prompt.Get(`#(type=="text").text`).Str)
	switch origin := attachment.Object("origin").Text("kind"); {
	case t.Agent != "":
	case origin == "human" || origin == "" && !t.MarksOrigin && attachment.Is("commandMode", "prompt"):
		t.prompt(uuid, text, "", true)
	default:
		t.emit(session.Event{Kind: session.Injected, Text: text})
	}
}

func (t *transcript) prompt(id, text, mode string, absorbed bool) {
	e := promptEvent(id, text)
	e.Tokens, e.Mode, e.Absorbed = t.Growth.ContextTokens, mode, absorbed
	t.emit(e)
	t.Growth.Add(e.ID, "", e.Text, len(text))
}

const interruptMark = "[Request interrupted by user"

func (t *transcript) result(block, line host.Fields) {
	id := block.Text("tool_use_id")
	c := t.Open[id]
	c.ID = id
	delete(t.Open, id)
	t.Growth.Add(id, c.Name, "", len(block.Raw("content")))

	if !block.Get("is_error").Bool() {
		c.succeeded(line.Raw("toolUseResult"), t.emit)
		return
	}
	said := block.Text("content")
	switch {
	case line.Text("toolCallEnded") == "stopped_during_run" || strings.HasPrefix(said, interruptMark):
		t.emit(c.ended(session.Interrupted))
	case line.Text("toolDenialKind") != "" || strings.HasPrefix(said, "The user doesn't want to"):
		t.emit(c.ended(session.Denied))
	default:
		t.emit(c.ended(session.Failed))
	}
}

func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}
