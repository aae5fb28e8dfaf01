package feed

import (
	"context"
	"maps"
	"slices"
	"time"

	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/session"
	"agent-hud/workspace/git"
)

// workspaceState is everything that belongs to a workspace, and so outlives its sessions.
type workspaceState struct {
	root     string
	git      gitResult
	gate     cgc.Gate
	servers  map[string]session.ServerState
	problems []string // in the settings
}

func newWorkspaceState(root string) *workspaceState {
	return &workspaceState{
		root:     root,
		gate:     cgc.Gate{Root: root, State: cgc.Unknown, Drift: []cgc.FileDrift{}},
		servers:  map[string]session.ServerState{},
		problems: config.Load(root).Problems,
	}
}

type gitResult struct {
	status *git.Status
	err    error
}

func readGit(ctx context.Context, root string) (r gitResult) {
	r.status, r.err = git.Read(ctx, root)
	return r
}

func (w *workspaceState) readGate() cgc.Gate {
	if w.root == "" {
		return cgc.Gate{State: cgc.Unknown, Drift: []cgc.FileDrift{}}
	}
	return project.Inspect(w.root)
}

// snapshot joins a session with its workspace.
func (w *workspaceState) snapshot(s *shown, others []session.Summary) Snapshot {
	snap := Snapshot{
		Session:    s.summary(),
		Git:        w.git.status,
		MCP:        []session.Server{},
		Graph:      w.gate,
		Others:     others,
		Loading:    s.id != "" && s.loading(),
		SwitchedAt: s.switchedAt,
	}
	snap.Session.Cwd = w.root
	snap.Reconnecting = s.pipeMissing && s.rec.ID != "" && snap.Session.Phase != session.Ended
	snap.Guidance.State = guidance.StateOf(w.gate, snap.Session.Card)

	for _, server := range s.servers {
		if w.servers[server.Name] == "" {
			w.servers[server.Name] = session.ServerConfigured
		}
	}
	for _, server := range snap.Session.Servers {
		w.servers[server.Name] = server.State
	}
	for _, name := range slices.Sorted(maps.Keys(w.servers)) {
		snap.MCP = append(snap.MCP, session.Server{Name: name, State: w.servers[name]})
	}

	if s.source != nil {
		snap.Access = w.access(s.servers)
	}

	snap.Warnings = append([]Warning{}, sessionWarnings(snap.Session, others, time.Now())...)
	for _, problem := range w.problems {
		snap.Warnings = append(snap.Warnings, Warning{Cause: problem, Next: "the setting is ignored"})
	}
	for _, problem := range s.prices.Problems {
		snap.Warnings = append(snap.Warnings, Warning{Cause: problem, Next: "the price is ignored"})
	}
	if s.sourceErr != nil {
		snap.Warnings = append(snap.Warnings, Warning{Cause: "Cannot read the transcript: " + session.Preview(s.sourceErr.Error()), Next: "the figures are incomplete"})
	}
	if w.git.err != nil {
		snap.Warnings = append(snap.Warnings, Warning{Cause: w.git.err.Error(), Next: "try git status"})
	}
	return snap
}

// access goes by the server that has the database, which is the agent's own if it has one.
func (w *workspaceState) access(configured []host.Server) Access {
	for _, isIt := range []func(host.Server) bool{host.Server.IsCGC, host.Server.IsUsersGraph, host.Server.IsGraph} {
		if i := slices.IndexFunc(configured, isIt); i >= 0 {
			access := Access{Kind: SharedServer, Failed: w.servers[configured[i].Name] == session.ServerFailed}
			if configured[i].IsCGC() {
				access.Kind, access.Switch = OwnServer, configured[i].Remove
			}
			return access
		}
	}
	return Access{Kind: NoServer}
}
