package hook

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"

	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// UpkeepCommand is the hidden command of agent-hud that does the work a hook must not wait for:
// sweeping old sessions, refreshing the copies of the programs and upgrading the installation.
const UpkeepCommand = "upkeep"

// upkeepDue is true at a session's start, and at a prompt while the hook program has no copy.
func upkeepDue(trigger host.Trigger) bool {
	return trigger == host.Start || trigger == host.Resume || trigger == host.Prompt && binary.HookMissing()
}

// startUpkeep runs UpkeepCommand detached. With no copy of agent-hud, no agent is wired to this state
// directory, and there is nothing to keep up.
func startUpkeep(h host.Host) error {
	cmd := exec.Command(binary.Path(), UpkeepCommand, h.Name())
	cmd.Dir = "." // The variables that name the agent's directories may be relative.
	cmd.Env = append(os.Environ(), store.HomeEnv+"="+store.Path())
	if err := proc.Detach(cmd); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
