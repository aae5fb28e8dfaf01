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

func (p *workspaceState) readGate() cgc.Gate {
	if p.root == "" {
		return cgc.Gate{State: cgc.Unknown, Drift: []cgc.FileDrift{}}
	}
	return project.Inspect(p.root)
}

// snapshot joins a session with its workspace.
func (p *workspaceState) snapshot(s *reader, others []session.Summary) Snapshot {
	snap := Snapshot{
		Session:    s.summary(),
		Git:        p.git.status,
		MCP:        []session.Server{},
		Graph:      p.gate,
		Others:     others,
		Loading:    s.id != "" && !s.caughtUp || s.loading,
		SwitchedAt: s.switchedAt,
	}
	snap.Session.Cwd = p.root
	snap.Reconnecting = s.missing && s.rec.ID != "" && snap.Session.Phase != session.Ended
	snap.Guidance.State = guidance.StateOf(p.gate, snap.Session.Card)

	for _, server := range s.configured {
		if p.servers[server.Name] == "" {
			p.servers[server.Name] = session.ServerConfigured
		}
	}
	for _, server := range snap.Session.Servers {
		p.servers[server.Name] = server.State
	}
	for _, name := range slices.Sorted(maps.Keys(p.servers)) {
		snap.MCP = append(snap.MCP, session.Server{Name: name, State: p.servers[name]})
	}

	if s.source != nil {
		snap.Access = p.access(s.configured)
	}

	snap.Warnings = append([]Warning{}, sessionWarnings(snap.Session, others, time.Now())...)
	for _, problem := range p.problems {
		snap.Warnings = append(snap.Warnings, Warning{Cause: problem, Next: "the setting is ignored"})
	}
	for _, problem := range s.priceProblems {
		snap.Warnings = append(snap.Warnings, Warning{Cause: problem, Next: "the price is ignored"})
	}
	if p.git.err != nil {
		snap.Warnings = append(snap.Warnings, Warning{Cause: p.git.err.Error(), Next: "try git status"})
	}
	return snap
}

// access goes by the server that has the database, which is the agent's own if it has one.
func (p *workspaceState) access(configured []host.Server) Access {
	for _, isIt := range []func(host.Server) bool{host.Server.IsCGC, host.Server.IsUsersGraph, host.Server.IsGraph} {
		if i := slices.IndexFunc(configured, isIt); i >= 0 {
			access := Access{Kind: SharedServer, Failed: p.servers[configured[i].Name] == session.ServerFailed}
			if configured[i].IsCGC() {
				access.Kind, access.Switch = OwnServer, configured[i].Remove
			}
			return access
		}
	}
	return Access{Kind: NoServer}
}

// repeat calls read once, and again after each request. It rests between calls,
// longer after a slow one, so that a busy tree cannot keep a core busy.
func repeat(ctx context.Context, requests <-chan struct{}, read func()) {
	const shortestRest, restPerWork = 200 * time.Millisecond, 10
	for {
		began := time.Now()
		read()
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(shortestRest, restPerWork*time.Since(began))):
		}
		select {
		case <-ctx.Done():
			return
		case <-requests:
		}
	}
}
