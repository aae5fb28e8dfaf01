package pi

import (
	"context"
	"encoding/json"
	"slices"

	"agent-hud/cgc"
	"agent-hud/cgc/keeper"
	"agent-hud/cgc/tools"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// answer replies to one of the extension's questions.
type answer struct {
	ID     int64  `json:"id"`
	Text   string `json:"text,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Question is for the person. If they agree, the call is made again.
	Question string `json:"question,omitempty"`
}

// greet says what to register. pi's MCP client cannot ask the person, so the
// tools that may need to are the extension's own, and the server has the queries.
func (l *link) greet(hello host.Fields) {
	setup := map[string]any{"id": hello.Get("id").Int()}
	if dir := hello.Text("cwd"); keeper.Installed() {
		own := tools.For(l.agent, dir).Own()
		hidden := map[string]string{"delete_repository": "hidden", "load_bundle": "hidden"}
		for _, tool := range own {
			hidden[tool.Name] = "hidden"
		}
		setup["tools"] = own
		if command := host.GraphServerCommand(Host{}); !slices.ContainsFunc(Host{}.MCPServers(host.CurrentAgent(l.agent, dir)), host.Server.IsUsersGraph) {
			setup["server"] = map[string]any{
				"command": command[0], "args": command[1:], "description": "This project's code graph",
				"exposure": "direct", "toolExposure": hidden,
			}
		}
	}
	store.Log("pi", l.send(setup))
}

func (l *link) call(rec registry.Record, line host.Fields) {
	result := answer{ID: line.Get("id").Int()}
	box := tools.For(rec.Process, rec.Dir)
	if line.Get("canAsk").Bool() {
		box.Confirm = func(_ context.Context, question string) bool {
			if question != line.Text("agreed") {
				result.Question = question
			}
			return result.Question == ""
		}
	}
	var call cgc.Call
	_ = json.Unmarshal(line.Raw("call"), &call) // What is left of it is refused by name.
	reply := box.Call(l.ctx, call)
	result.Text, result.Failed = reply.Text, reply.Failed
	store.Log("pi", l.send(result))
}
