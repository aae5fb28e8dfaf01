package pi

import (
	"context"
	"encoding/json"
	"slices"

	"agent-hud/cgc/client"

	"agent-hud/cgc"
	"agent-hud/cgc/tools"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// answer is the reply to one of the extension's requests.
type answer struct {
	ID     int64  `json:"id"`
	Text   string `json:"text,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Question asks the user to confirm. If they agree, the extension repeats the call.
	Question string `json:"question,omitempty"`
}

// sendSetup tells the extension what to register. pi's MCP client cannot ask the user
// to confirm, so tools that may need to are registered directly. Queries go through MCP.
func (c *connection) sendSetup(hello host.Fields) {
	setup := map[string]any{"id": hello.Get("id").Int()}
	if dir := hello.Text("cwd"); client.Installed() {
		own := tools.For(c.agent, dir).Builtin()
		hidden := map[string]string{"delete_repository": "hidden", "load_bundle": "hidden"}
		for _, tool := range own {
			hidden[tool.Name] = "hidden"
		}
		setup["tools"] = own
		if command := host.GraphServerCommand(Host{}); !slices.ContainsFunc(Host{}.MCPServers(host.CurrentAgent(c.agent, dir)), host.Server.IsUsersGraph) {
			setup["server"] = map[string]any{
				"command": command[0], "args": command[1:], "description": "This project's code graph",
				"exposure": "direct", "toolExposure": hidden,
			}
		}
	}
	store.Log("pi", c.send(setup))
}

func (c *connection) callTool(rec registry.Record, line host.Fields) {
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
	reply := box.Call(c.ctx, call)
	result.Text, result.Failed = reply.Text, reply.Failed
	store.Log("pi", c.send(result))
}
