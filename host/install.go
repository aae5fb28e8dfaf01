package host

import (
	"context"
	"os"

	"agent-hud/internal/config"
	"agent-hud/internal/proc"
)

// Installer is a Host that can be wired for every later start.
type Installer interface {
	// Install and Uninstall list the steps to take, and change nothing themselves.
	// After an error no step may be taken.
	Install(cfg config.Config, statusLine bool) ([]Step, error)
	Uninstall() ([]Step, error)
	// Upgrade brings an existing installation up to date with this program and its
	// settings. It never creates one.
	Upgrade() error
	// Check inspects the installation, and changes nothing.
	Check() Installation
}

// Upgrade upgrades h's installation, if it can have one.
func Upgrade(h Host) error {
	if installer, ok := h.(Installer); ok {
		return installer.Upgrade()
	}
	return nil
}

// Check inspects h's installation. It is zero for a host that cannot have one.
func Check(h Host) Installation {
	if installer, ok := h.(Installer); ok {
		return installer.Check()
	}
	return Installation{}
}

// Step is one change that installing or uninstalling makes.
type Step struct {
	Description string
	Do          func(context.Context) error
}

// RemoveDir returns the step that removes dir, or none if it does not exist.
func RemoveDir(dir string) []Step {
	if _, err := os.Stat(dir); err != nil {
		return nil
	}
	return []Step{{Description: "remove " + dir, Do: func(context.Context) error { return os.RemoveAll(dir) }}}
}

// Installation is the state of an agent's wiring.
type Installation struct {
	// Kind is the agent's word for what `install` adds, such as "plugin".
	Kind      string
	Installed bool
	// Required is set for an agent that cannot be wired for one start only, so
	// that `run` needs the installation too.
	Required bool
	// PendingReview is what the user must do before the agent will run the installed
	// hooks, such as "start it and trust the hooks". It is empty once they have.
	PendingReview string
	// StatusLineProblem is why the status line sends us no figures. The rest still works.
	StatusLineProblem Problem
	// Advice lists changes to the agent's settings that would help, and that only the user may make.
	Advice []Problem
	// Running lists the agent's processes, if it keeps a record of them.
	Running []proc.ID
	// Problems lists what breaks the installation.
	Problems []Problem
}

// Problem is a fault and its remedy, in the words of the host that found it.
type Problem struct{ Cause, Fix string }
