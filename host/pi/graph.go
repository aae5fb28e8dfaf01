package pi

import (
	"encoding/json"
	"slices"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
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
		own, err := host.GraphToolRequest{Agent: c.agent, Dir: dir}.Send(c.ctx)
		store.Log("pi", err)
		hidden := map[string]string{"delete_repository": "hidden", "load_bundle": "hidden"}
		for _, tool := range own.Tools {
			hidden[tool.Name] = "hidden"
		}
		setup["tools"] = own.Tools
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
	request := host.GraphToolRequest{Agent: rec.Process, Dir: rec.Dir, Call: new(cgc.Call), CanAsk: line.Get("canAsk").Bool(), Agreed: line.Text("agreed")}
	_ = json.Unmarshal(line.Raw("call"), request.Call) // What is left of it is refused by name.
	reply, err := request.Send(c.ctx)
	if err != nil {
		reply.Text, reply.Failed = err.Error(), true
	}
	store.Log("pi", c.send(answer{line.Get("id").Int(), reply.Text, reply.Failed, reply.Question}))
}
