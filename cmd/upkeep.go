package cmd

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/host/hook"
	"agent-hud/internal/binary"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

func newUpkeepCommand() *cobra.Command {
	var refreshed bool
	cmd := &cobra.Command{
		Use:    hook.UpkeepCommand + " HOST",
		Short:  "Do the work that a session's start leaves for later",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if !refreshed {
				store.Log(hook.UpkeepCommand, refreshAndRestart(args[0]))
			}
			err := errors.Join(hook.EnsureMonitor(), upgradeInstallation(args[0]), registry.Sweep(time.Now()))
			store.Log(hook.UpkeepCommand, err)
			return err
		},
	}
	cmd.Flags().BoolVar(&refreshed, "refreshed", false, "the copies of the programs are up to date")
	return cmd
}

func newCatchUpCommand() *cobra.Command {
	var withUpkeep bool
	cmd := &cobra.Command{
		Use:    hook.CatchUpCommand + " SESSION",
		Short:  "Read the files of a session that are too large for a hook",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			err := catchUp(args[0], withUpkeep)
			store.Log(hook.CatchUpCommand, err)
			return err
		},
	}
	cmd.Flags().BoolVar(&withUpkeep, "upkeep", false, "start upkeep too")
	return cmd
}

func catchUp(id string, withUpkeep bool) error {
	rec, err := registry.Load(id)
	if err != nil {
		return err
	}
	h, err := all.Named(rec.Host)
	if err != nil {
		return err
	}
	if withUpkeep {
		err = hook.StartUpkeep(h)
	}
	return errors.Join(err, hook.CatchUp(h, rec, time.Now()))
}

// refreshAndRestart refreshes the copies. If that replaced agent-hud, the new one takes over this
// process, since only it knows how its installation should look.
func refreshAndRestart(hostName string) error {
	before, _ := os.Stat(binary.Path())
	err := binary.Refresh()
	if after, _ := os.Stat(binary.Path()); err != nil || os.SameFile(before, after) {
		return err
	}
	return syscall.Exec(binary.Path(), []string{binary.Path(), hook.UpkeepCommand, "--refreshed", hostName}, os.Environ())
}

func upgradeInstallation(hostName string) error {
	h, err := all.Named(hostName)
	if err != nil || binary.HookMissing() { // An upgrade would point the agent at nothing.
		return err
	}
	return host.Upgrade(h)
}
