package opencode

import (
	"context"
	"slices"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

const serverTrialTimeout = 5 * time.Second

// pushed is a line for the plugin: a session's guidance or, with no session, what to set up.
type pushed struct {
	host.Guidance
	Session string       `json:"session"`
	Skills  string       `json:"skills,omitempty"`
	Server  *graphServer `json:"server,omitempty"`
}

type graphServer struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
}

// setUp answers the plugin's hello. A session begins only with its first prompt, for which
// the plugin does not wait, so it gets the card now if the graph is ready.
func (c *connection) setUp(ctx context.Context, hello host.Fields) {
	c.dir, c.attended = hello.Text("directory"), hello.Get("attended").Bool()
	var setup pushed
	if root := workspace.Root(c.dir); client.Installed() {
		var err error
		setup.Skills, err = host.SkillsDir(Host{}, root)
		store.Log("opencode", err)
		if guidance.Ready(client.ForCaller(root)) {
			setup.Card = guidance.Card
		}
		c.wired = !slices.ContainsFunc(hello.Objects("servers"), isUsersGraph) && c.serverWorks(ctx)
	}
	if c.wired {
		setup.Server = &graphServer{serverName, host.GraphServerCommand(Host{})}
	}
	store.Log("opencode", c.send(setup))
}

func isUsersGraph(server host.Fields) bool {
	return host.Server{Command: slices.Collect(server.Texts("command"))}.IsUsersGraph()
}

// serverWorks tries the program that serves the graph, since OpenCode would wait 30 s for one that hangs.
func (c *connection) serverWorks(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, serverTrialTimeout)
	defer cancel()
	_, err := host.GraphToolRequest{Agent: c.agent, Dir: c.dir}.Send(ctx)
	store.Log("opencode", err)
	return err == nil
}
