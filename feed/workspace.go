package feed

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/session"
	"agent-hud/workspace/git"
)

// workspaceState is everything that belongs to a workspace, and so outlives its sessions.
type workspaceState struct {
	root     string
	git      gitResult
	gate     cgc.Gate
	problems []string // in the settings
	// gitPolled is set for a tree that cannot be watched whole.
	gitPolled bool

	// servers is what has been heard of the MCP servers of one agent. They outlive its sessions, but not it.
	servers map[string]session.ServerState
	agent   proc.ID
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
func (w *workspaceState) snapshot(s *shown, listed []session.Summary) Snapshot {
	sum, others := inInbox(s.summary(), s.marks, listed)
	snap := Snapshot{
		Session:    sum,
		Git:        w.git.status,
		MCP:        w.listServers(s.rec.Process, s.servers, sum.Servers),
		Graph:      w.gate,
		Others:     others,
		Loading:    s.id != "" && s.loading(),
		SwitchedAt: s.switchedAt,

		TurnChanges:    s.callers.addTo(latestTurn(sum), s.onDisk.ofLatestTurn(sum)),
		SessionChanges: s.onDisk.session,
	}
	snap.Session.Cwd = w.root
	snap.Reconnecting = s.pipeMissing && s.rec.ID != "" && !s.rec.Found && snap.Session.Phase != session.Ended
	snap.Guidance.State = guidance.StateOf(w.gate, snap.Session.Card)

	if s.source != nil {
		snap.Access = w.access(s.servers)
	}

	snap.Warnings = append([]Warning{}, sessionWarnings(snap.Session, others, s.onDisk.collisions, time.Now())...)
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

// listServers lists the servers that the settings name now, and any others that the agent has.
func (w *workspaceState) listServers(agent proc.ID, configured []host.Server, seen []session.Server) []session.Server {
	if agent != w.agent {
		w.agent = agent
		clear(w.servers)
	}
	for _, server := range seen {
		if w.servers[server.Name] = server.State; server.State == session.ServerGone {
			delete(w.servers, server.Name)
		}
	}
	states := maps.Clone(w.servers)
	for _, server := range configured {
		states[server.Name] = cmp.Or(states[server.Name], session.ServerConfigured)
	}
	list := []session.Server{}
	for _, name := range slices.Sorted(maps.Keys(states)) {
		list = append(list, session.Server{Name: name, State: states[name]})
	}
	return list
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
