package host

import (
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

// AgentTracker is a Host that keeps a list of its running agents. The list tells what no hook
// does: that an agent runs without our hooks, or that a session has moved.
type AgentTracker interface {
	// NewFinder returns a reader of the list of the account that our own environment names.
	NewFinder() Finder
	// Locate reports where a session is now, or false if the list does not have it.
	Locate(registry.Record) (Location, bool)
	// ListPath is what to watch for changes to the list of the account with this Record.Env.
	// Nil stands for our own environment.
	ListPath(env map[string]string) string
}

// Finder lists the agents that run now, but for those that it is told to skip. Calling it again is cheap.
type Finder func(skip map[proc.ID]bool) []Agent

// Agent is an entry of a host's list.
type Agent struct {
	// Record has no Root. Since is when the process started.
	registry.Record
	// Forked is set if the process began on a fork: the history before that time was copied from another session.
	Forked time.Time
	// Reported is when the agent last said what it was doing.
	Reported time.Time
}

// Location holds the fields of a session's Record that can change with no hook.
type Location struct {
	Dir, Transcript string
	Spare           bool
	ContinuedIn     string
}

// LocationOf is the Location that a Record has.
func LocationOf(rec registry.Record) Location {
	return Location{rec.Dir, rec.Transcript, rec.Spare, rec.ContinuedIn}
}
