package hook

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// CatchUpCommand is the hidden command of agent-hud that calls CatchUp.
const CatchUpCommand = "catch-up"

// serverCheckInterval is how long a look at the agent's MCP settings is trusted. An agent applies few
// changes to them before its next start.
const serverCheckInterval = 10 * time.Minute

// serverCheck records whether the user configured a cgc server for a session's agent.
type serverCheck struct {
	OwnServer bool      `json:"own_server"`
	At        time.Time `json:"at"`
}

func serverCheckPath(id string) string { return filepath.Join(registry.Dir(id), "servers.json") }

// CatchUp reads those of a session's files that have no bound on their size, and saves what later hooks need of them.
func CatchUp(h host.Host, rec registry.Record, now time.Time) error {
	err := checkServers(h, rec, now)
	if cardInDoubt(rec.ID) {
		host.FindCard(h, rec, host.NoBudget)
	}
	return err
}

func checkServers(h host.Host, rec registry.Record, now time.Time) error {
	last, _ := store.Load[serverCheck](serverCheckPath(rec.ID))
	own := slices.ContainsFunc(host.MCPServers(h, rec), host.Server.IsCGC)
	err := store.Save(serverCheckPath(rec.ID), serverCheck{own, now})
	if current, _ := registry.Current(rec.Process); own == last.OwnServer || current.ID != rec.ID {
		return err
	}
	return errors.Join(err, client.Register(rec.Root, client.Agent{Process: rec.Process, Session: rec.ID, OwnServer: own}))
}

// registerWithKeeper goes by the last check of the agent's servers. CatchUp corrects that within moments,
// while the keeper still allows for a server of any agent that has just arrived.
func (r *request) registerWithKeeper() error {
	check, missing := store.Load[serverCheck](serverCheckPath(r.Session))
	var err error
	if missing != nil && r.previous != "" {
		check, _ = store.Load[serverCheck](serverCheckPath(r.previous))
		err = store.Save(serverCheckPath(r.Session), check)
	}
	if (r.registered || r.now.Sub(check.At).Abs() > serverCheckInterval) && client.Installed() {
		r.catchUpDue = true
	}
	return errors.Join(err, client.Register(r.rec.Root, client.Agent{Process: r.rec.Process, Session: r.rec.ID, OwnServer: check.OwnServer}))
}

// startCatchUp runs CatchUpCommand detached.
func startCatchUp(id string, withUpkeep bool) error {
	program, err := binary.Main()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, CatchUpCommand, "--upkeep="+strconv.FormatBool(withUpkeep), "--", id)
	cmd.Dir = "." // The variables that name the agent's directories may be relative.
	return proc.Detach(cmd)
}
