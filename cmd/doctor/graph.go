package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

// graph reports whether there is a cgc that works.
func (e exam) graph(ctx context.Context) bool {
	gate, err := cgc.ErrTooBroad.Gate(e.root), error(nil)
	if !workspace.TooBroad(e.root) {
		gate, err = client.Client{Root: e.root}.Status(ctx)
	}
	if err != nil {
		e.broken("cgc", err.Error(), "end any `agent-hud keeper`, and try again")
		return false
	}
	if named := config.Load("").CGC.Executable; !client.Installed() && named != config.Default().CGC.Executable {
		e.broken("cgc", named+" is not a program", "correct cgc.executable")
		return false
	} else if gate.Disabled() {
		e.absent("cgc", gate.Cause, gate.Next)
		return false
	}
	if gate.Version != "" {
		e.sound("cgc", gate.Version+" on "+gate.Backend)
	}
	if holder := project.LockHolder(e.root); holder.Alive() && gate.State == cgc.Busy {
		gate.Cause += ": " + describe(holder)
	} else if holder.Alive() {
		e.sound("cgc", "the database is held by "+describe(holder))
	}
	switch {
	case gate.State == cgc.Clean || gate.State.Running() || gate.AutoSync:
		e.sound("graph", string(gate.State))
	case gate.State == cgc.Unindexed || gate.State == cgc.Drift:
		e.absent("graph", gate.Cause, gate.Next)
	default:
		fault := gate.Fault()
		if fault.Next == cgc.SeeStatus && fault.Detail != "" {
			fault.Next = fault.Detail
		}
		e.broken("graph", fault.Cause, fault.Next)
		return false
	}
	return true
}

func (e exam) server(ctx context.Context) {
	if count, err := e.countTools(ctx); err != nil {
		e.broken("mcp", "agent-hud mcp does not answer: "+err.Error(), "agent-hud cgc doctor")
	} else {
		e.sound("mcp", fmt.Sprintf("agent-hud mcp offers %d tools", count))
	}
	for _, h := range all.OnPath() {
		for _, server := range host.MCPServers(h, host.CurrentAgent(proc.ID{}, e.root)) {
			if server.IsCGC() {
				e.absent("mcp", h.Name()+" starts its own cgc server, so its edits may not be synced", server.Remove)
			}
		}
	}
}

// countTools starts the server as an agent would.
func (e exam) countTools(ctx context.Context) (int, error) {
	if _, err := (client.Client{Root: e.root}).Tools(ctx); err != nil && !errors.Is(err, cgc.ErrInService) {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	self, _ := os.Executable() // With none, the start fails.
	server := exec.CommandContext(ctx, self, "mcp")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		return 0, err
	}
	defer server.Wait() //nolint:errcheck // Its answer is what counts.
	conn := driver.Connect(ctx, out, in, io.Discard, driver.IgnoreRequests())
	defer conn.Close()
	var listed struct{ Tools []cgc.Tool }
	if err := conn.Call(ctx, "initialize", struct{}{}, nil); err != nil {
		return 0, err
	}
	err := conn.Call(ctx, "tools/list", nil, &listed)
	return len(listed.Tools), err
}

func describe(process proc.ID) string {
	command := strings.Join(process.Args(), " ")
	if strings.Contains(command, store.Path("graph")) {
		return "agent-hud's shared server"
	}
	return fmt.Sprintf("process %d (%.120s)", process.PID, command)
}
