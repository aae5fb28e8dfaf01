package claude

import (
	"cmp"
	"maps"
	"slices"

	"agent-hud/host"
	"agent-hud/session"
)

// attachment reads the few that change a figure. The rest are text for the model, which the next reply's
// usage counts: environment, model, date, session_context, prompt_snapshot, skill_listing, agent_listing_delta,
// mcp_instructions_delta, file, nested_memory, plan_mode*, *_reminder, hook_* (but see FindCard) and the like.
func (t *transcript) attachment(line host.Fields) {
	switch a := line.Object("attachment"); a.Text("type") {
	case "queued_command":
		t.queuedPrompt(a, line.Text("uuid"))
	case "model_call":
		t.sideRequest(a, line.Text("uuid"))
	case "deferred_tools_delta":
		t.toolsChanged(a)
	}
}

// maxServerNames bounds each list of a serverLog.
const maxServerNames = 2000

// serverLog is what the main thread's records have said of MCP servers so far.
type serverLog struct {
	Tools  []string // sorted
	Failed []string
}

// toolsChanged reads which MCP tools have come and gone, and which servers are failing now.
func (t *transcript) toolsChanged(delta host.Fields) {
	outcomes, log := map[string]session.Outcome{}, &t.Servers
	if t.Agent == "" { // A subagent may be denied tools that the session has.
		for _, name := range log.Failed {
			outcomes[name] = session.Interrupted
		}
		for tool := range delta.Texts("removedNames") {
			if server, ok := t.serverOf(tool); ok {
				log.remove(tool)
				outcomes[server] = session.Interrupted
			}
		}
	}
	for tool := range delta.Texts("addedNames") {
		if server, ok := t.serverOf(tool); ok {
			log.add(tool)
			outcomes[server] = session.Done
		}
	}
	log.Failed = nil
	for _, server := range delta.Objects("failedMcpServers") {
		name := session.Label(server.Text("name"))
		if outcomes[name] = session.Failed; len(log.Failed) < maxServerNames {
			log.Failed = append(log.Failed, name)
		}
	}
	for _, tool := range log.Tools {
		if server, _ := t.serverOf(tool); outcomes[server] == session.Interrupted {
			outcomes[server] = session.Done // It has other tools still.
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outcomes)) {
		t.emit(session.Event{Kind: session.ServerSeen, Name: name, Outcome: outcomes[name]})
	}
}

func (t *transcript) serverOf(tool string) (name string, ok bool) {
	if name, _, ok = host.SplitMCP(tool); ok {
		name = cmp.Or(t.serverNames()[name], name)
	}
	return name, ok
}

func (l *serverLog) add(tool string) {
	tool = session.Label(tool)
	if i, found := slices.BinarySearch(l.Tools, tool); !found && len(l.Tools) < maxServerNames {
		l.Tools = slices.Insert(l.Tools, i, tool)
	}
}

func (l *serverLog) remove(tool string) {
	if i, found := slices.BinarySearch(l.Tools, session.Label(tool)); found {
		l.Tools = slices.Delete(l.Tools, i, i+1)
	}
}
