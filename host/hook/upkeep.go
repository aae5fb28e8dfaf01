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

// StartUpkeep runs UpkeepCommand detached.
func StartUpkeep(h host.Host) error {
	return startCopy(".", UpkeepCommand, h.Name()) // The variables that name the agent's directories may be relative.
}

// startCopy runs the copy of agent-hud in dir, detached. With no copy, no agent is wired to this state
// directory, and there is nothing to do.
func startCopy(dir string, args ...string) error {
	cmd := exec.Command(binary.Path(), args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), store.HomeEnv+"="+store.Path())
	if err := proc.Detach(cmd); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
