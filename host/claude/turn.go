package claude

import (
	"strconv"
	"strings"

	"agent-hud/host"
	"agent-hud/session"
)

// lastWords reads a reply that may end the turn. Most lead to a call, and their text is never decoded.
func (t *transcript) lastWords(line host.Fields) {
	message := line.Object("message")
	if t.Agent != "" || message.Is("stop_reason", "tool_use") || isSidechain(line) {
		return
	}
	var text string
	for _, block := range message.Objects("content") {
		if block.Is("type", "text") {
			text = block.Text("text")
		}
	}
	switch {
	case line.Get("isApiErrorMessage").Bool():
		if status := line.Count("apiErrorStatus"); status > 0 && !strings.Contains(text, strconv.Itoa(status)) {
			text = strconv.Itoa(status) + " " + strings.TrimPrefix(text, "API Error: ")
		}
		t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Failed, Text: host.APIError(line.Text("error"), text)})
	case text != "" && !message.Is("model", "<synthetic>") && !line.Get("isAbortedMidStream").Bool():
		t.emit(host.LastWords(text))
	}
}

// stopHooksRan reads what the Stop hooks decided. A hook that blocks and one that merely broke are both listed as errors.
func (t *transcript) stopHooksRan(line host.Fields) {
	count := func(name string) int { return len(line.Get(name).Array()) }
	goesOn := count("hookErrors") > count("failedHookErrorIndexes") || count("hookAdditionalContext") > 0
	if goesOn && !line.Get("preventedContinuation").Bool() {
		t.emit(session.Event{Kind: session.TurnContinued})
	}
}
