package claude

import (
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
	switch origin := line.Object("origin").Text("kind"); {
	case t.Agent != "" || line.Get("isMeta").Bool() || line.Get("isCompactSummary").Bool() || line.Get("isSidechain").Bool():
	case strings.HasPrefix(text, interruptMark):
		t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Interrupted})
	case origin != "" && origin != "human":
		t.emit(session.Event{Kind: session.TurnStarted})
	case origin == "human" || !strings.HasPrefix(text, "<"): // built-in commands are logged in tags
		e := promptEvent(line.Text("uuid"), text)
		e.Tokens = t.Growth.ContextTokens
		t.emit(e)
		t.Growth.Add(e.ID, "", e.Text, len(text))
	}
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

// notification ends a background task, which may be known by either of its ids.
func (t *transcript) notification(text string) {
	if !strings.HasPrefix(text, notificationTag) {
		return
	}
	outcome := session.Failed
	switch between(text, "status") {
	case "completed":
		outcome = session.Done
	case "", "running":
		return
	}
	for _, tag := range []string{"task-id", "tool-use-id"} {
		t.emit(session.Event{Kind: session.AgentEnded, ID: between(text, tag), Outcome: outcome})
	}
}

func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}
