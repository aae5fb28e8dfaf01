package claude

import (
	"cmp"

	"agent-hud/host"
	"agent-hud/session"
)

func (t *transcript) attachment(line host.Fields) {
	switch a := line.Object("attachment"); a.Text("type") {
	case "model_call":
		t.sideRequest(a, line.Text("uuid"))
	case "deferred_tools_delta":
		connected := map[string]bool{}
		for _, name := range a.Get("addedNames").Array() {
			if server, _, ok := host.SplitMCP(name.Str); ok && !connected[server] {
				connected[server] = true
				t.emit(session.Event{Kind: session.ServerSeen, Name: cmp.Or(t.serverNames()[server], server), Outcome: session.Done})
			}
		}
		for _, server := range a.Get("failedMcpServers").Array() {
			t.emit(session.Event{Kind: session.ServerSeen, Name: server.Get("name").Str, Outcome: session.Failed})
		}
	}
}
