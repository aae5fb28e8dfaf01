package client

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

// Agent is a running agent that needs its workspace's graph kept.
type Agent struct {
	Process proc.ID `json:"process"`
	// Session is empty for an agent's MCP server, which knows of none.
	Session string `json:"session"`
	// OwnServer says that the user configured a cgc MCP server for this agent.
	OwnServer bool `json:"own_server"`
}

// Register has the graph at root kept while the agent lives. It never waits, and
// starts nothing where there can be no graph.
func Register(root string, agent Agent) error {
	s, err := Locate(root)
	if workspace.TooBroad(root) {
		err = cgc.ErrTooBroad
	}
	if err != nil {
		for _, other := range LiveLeases() {
			if other.Target.Root == root {
				return nil // The record is that agent's. This one learns of its lack from ForCaller.
			}
		}
		return store.Save(RecordPath(root), Record{Gate: cgc.AsFault(err).Gate(root)})
	}
	if err := (Lease{agent, s}).renew(); err != nil {
		return err
	}
	conn, err := dialOrStart()
	if errors.Is(err, ErrNoAnswer) {
		return nil // A keeper reads the leases as it starts and after it stops.
	} else if err != nil {
		return err
	}
	return conn.post(Request{Op: OpLeases, Target: s, Private: new(privateEnv())})
}

// Unregister ends what Register began.
func Unregister(root string, agent Agent) {
	if os.Remove(leasePath(root, agent)) == nil {
		tell(OpLeases, root)
	}
}

// TurnEnded has the keeper look for changes that no watch reported.
func TurnEnded(root string) { tell(OpTurnEnded, root) }

// GraphAnswered reports that a cgc server answered a query about root.
func GraphAnswered(root string) { tell(OpAnswered, root) }

func tell(what Op, root string) {
	if conn, err := dial(); err == nil {
		_ = conn.post(Request{Op: what, Target: Target{Root: root}})
	}
}

// Lease asks for a target's graph to be kept while an agent lives.
type Lease struct {
	Agent  Agent  `json:"agent"`
	Target Target `json:"site"`
}

// renew saves the lease if it has changed, and touches it. A keeper in another PID namespace goes by its time.
func (l Lease) renew() error {
	path := leasePath(l.Target.Root, l.Agent)
	if saved, _ := store.Load[Lease](path); !reflect.DeepEqual(saved, l) { // Save would compare too, but more slowly.
		if err := store.Save(path, l); err != nil {
			return err
		}
	}
	return os.Chtimes(path, time.Time{}, time.Now())
}

func leasePath(root string, agent Agent) string {
	return store.Path("graph", "leases", agent.Process.String()+"-"+store.Key(root)+".json")
}

// LiveLeases reads the leases by path, and removes those of agents that have ended or lapsed.
func LiveLeases() map[string]Lease {
	dir := store.Path("graph", "leases")
	entries, _ := os.ReadDir(dir)
	leases := map[string]Lease{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Name()[0] == '.' {
			continue // still being written
		}
		if l, err := store.Load[Lease](path); err == nil && l.Agent.Process.Active(path) {
			leases[path] = l
		} else {
			_ = os.Remove(path)
		}
	}
	return leases
}
