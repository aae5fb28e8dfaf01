package doctor

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

// checkGraph reports whether there is a working cgc.
func (c checker) checkGraph(ctx context.Context) (works bool) {
	gate, err := c.gate(ctx)
	program := config.Load("").CGC.Executable
	switch {
	case err != nil:
		c.report(finding{subject: "cgc", result: keeperFailed, cause: err.Error()})
		return false
	case program != config.Default().CGC.Executable && !client.Installed():
		c.report(finding{subject: "cgc", result: cgcNotAProgram, name: program})
		return false
	case gate.Disabled():
		c.report(finding{subject: "cgc", result: cgcDisabled, cause: gate.Cause, fix: gate.Next})
		return false
	}
	if gate.Version != "" {
		c.report(finding{subject: "cgc", result: cgcOK, version: gate.Version, name: gate.Backend})
	}
	c.checkDatabaseLock()
	f := graphFinding(gate)
	c.report(f)
	return f.result != graphFailed
}

func (c checker) gate(ctx context.Context) (cgc.Gate, error) {
	if workspace.TooBroad(c.root) {
		return cgc.ErrTooBroad.Gate(c.root), nil
	}
	return client.Client{Root: c.root}.Status(ctx)
}

// checkDatabaseLock names the process that holds the lock. Whether that is a fault shows in the gate.
func (c checker) checkDatabaseLock() {
	holder := project.LockHolder(c.root)
	if !holder.Alive() {
		return
	}
	if command := strings.Join(holder.Args(), " "); strings.Contains(command, store.Path("graph")) {
		c.report(finding{subject: "cgc", result: databaseShared})
	} else {
		c.report(finding{subject: "cgc", result: databaseHeld, pid: holder.PID, name: command})
	}
}

func graphFinding(gate cgc.Gate) finding {
	switch {
	case gate.State == cgc.Clean || gate.State.Running() || gate.AutoSync:
		return finding{subject: "graph", result: graphOK, name: string(gate.State)}
	case gate.State == cgc.Unindexed || gate.State == cgc.Drift:
		return finding{subject: "graph", result: graphNotReady, cause: gate.Cause, fix: gate.Next}
	}
	fault := gate
	if fault.Cause == "" {
		fault = cgc.ErrUnchecked.Gate(gate.Root)
	}
	if fault.Next == cgc.SeeStatus && fault.Detail != "" {
		fault.Next = fault.Detail // It is what that command would show.
	}
	return finding{subject: "graph", result: graphFailed, cause: fault.Cause, fix: fault.Next}
}

func (c checker) checkMCP(ctx context.Context) {
	if count, err := c.countTools(ctx); err != nil {
		c.report(finding{subject: "mcp", result: mcpFailed, cause: err.Error()})
	} else {
		c.report(finding{subject: "mcp", result: mcpOK, count: count})
	}
	for _, h := range c.hosts {
		for _, server := range host.MCPServers(h, host.CurrentAgent(proc.ID{}, c.root)) {
			if server.IsCGC() {
				c.report(finding{subject: "mcp", result: ownCGCServer, name: h.Name(), fix: server.Remove})
			}
		}
	}
}

// countTools starts `agent-hud mcp` as an agent would, and lists its tools.
func (c checker) countTools(ctx context.Context) (int, error) {
	// Wait for cgc's tools here, because the server would give up on a slow cgc and list fewer.
	if _, err := (client.Client{Root: c.root}).Tools(ctx); err != nil && !errors.Is(err, cgc.ErrInService) {
		return 0, err
	}
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	server := exec.CommandContext(ctx, self, "mcp")
	server.Dir = c.root
	agent := mcp.NewClient(&mcp.Implementation{Name: "agent-hud doctor", Version: binary.Version()}, nil)
	session, err := agent.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return 0, err
	}
	defer session.Close()
	listed, err := session.ListTools(ctx, nil)
	if err != nil {
		return 0, err
	}
	return len(listed.Tools), nil
}
