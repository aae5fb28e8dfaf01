package host

import "context"

// Versioned is a Host that we have run, and that prints its version when given --version.
type Versioned interface {
	// OldestTested is the oldest version that has fed a pane. An older one may work too.
	OldestTested() string
}

// LoadChecker is an Installer whose agent can tell whether it loads the installation.
type LoadChecker interface {
	// CheckLoad asks the agent, which takes time. The Problem is zero if it loads.
	CheckLoad(context.Context) (Problem, error)
}
