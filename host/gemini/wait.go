package gemini

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

// waitStarted tells of a permission prompt. No hook tells of the answer, so the wait has to name the call
// whose end closes it. The payload does not, but the session's files already have that call.
func (p *payload) waitStarted(details host.Fields) {
	asked := cmp.Or(details.Text("command"), details.Text("fileName"), details.Text("toolName"))
	files := subagentFiles(p.Transcript, p.Session)
	files[p.Transcript] = ""
	var asking call
	var latest time.Time
	for _, path := range slices.Sorted(maps.Keys(files)) {
		message := lastMessage(path)
		at, _ := message.Time("timestamp")
		for _, fields := range message.Objects("toolCalls") {
			// A call that the payload describes comes first, and otherwise the newest.
			c := callOf(fields)
			if described := c.matches(asked); c.Is("status", scheduled) && !asking.matches(asked) && (described || at.After(latest)) {
				asking, latest, p.Origin.Agent = c, at, files[path]
			}
		}
	}
	text := "allow " + cmp.Or(asked, details.Text("title"))
	switch asking.name {
	case "":
	case "ask_user":
		text = cmp.Or(asking.subject(), "a question")
	case "exit_plan_mode":
		text = "plan to approve"
	default:
		text = strings.TrimSuffix("allow "+asking.name+": "+asking.subject(), ": ")
	}
	p.Emit(session.Event{Kind: session.WaitStarted, Name: asking.name, Text: text})
}
