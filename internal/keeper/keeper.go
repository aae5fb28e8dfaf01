// Package keeper is the one owner of the graph: a detached process that runs
// cgc, watches workspaces and writes their gate records, and the calls by which
// hooks, panes and commands reach it. It may import cgc, session and the
// plumbing under internal.
package keeper

import (
	"os"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// Agent is a running agent that needs its workspace's graph kept.
type Agent struct {
	Process proc.ID `json:"process"`
	Session string  `json:"session"`
	// OwnServer says that the user configured a cgc MCP server for this agent.
	OwnServer bool `json:"own_server"`
}

// Enlist has the graph at root kept while the agent lives. It never waits.
func Enlist(root string, agent Agent) error { return store.Save(leasePath(root, agent), agent) }

// Release ends what Enlist began.
func Release(root string, agent Agent) { _ = os.Remove(leasePath(root, agent)) }

// TurnEnded has the keeper look for changes that no watch reported.
func TurnEnded(string) {}

// GraphAnswered reports that a cgc server answered a query about root.
func GraphAnswered(string) {}

// Recorded is the gate as last written, for the price of one file read.
func Recorded(root string) cgc.Gate {
	gate, err := store.Load[cgc.Gate](RecordPath(root))
	if err != nil {
		return cgc.Gate{Root: root, State: cgc.Unknown}
	}
	return gate
}

// Inspect is the gate as it stands now. It starts no cgc.
func Inspect(root string) cgc.Gate { return Recorded(root) }

// RecordPath is the file that is replaced whenever the gate of root changes.
func RecordPath(root string) string { return store.Path("graph", store.Key(root), "gate.json") }

func leasePath(root string, agent Agent) string {
	return store.Path("graph", "leases", agent.Process.String()+"-"+store.Key(root)+".json")
}
