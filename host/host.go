// Package host says what agent-hud needs of a coding agent. Each subpackage provides it for one agent,
// and is the only place that knows that agent's field names.
//
// To add an agent, implement [Host] and [Installer] in a new subpackage, and whichever interfaces of
// optional.go apply. List it in host/all, and run host/hosttest over recordings of the real agent.
package host

import (
	"io"
	"os"
	"time"

	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/session/price"
)

// Host is what every coding agent provides.
type Host interface {
	// Name is the agent's command, and its name on our command line.
	Name() string
	// DecodeHook reads what the agent sends to its hook until in ends, and calls
	// handle with each message. Replies to the agent go to out.
	DecodeHook(in io.Reader, out io.Writer, now func() time.Time, handle func(Message)) error
	// NewSource returns a reader of the agent's own records of a session. They may
	// be one file, several or a database: only the Source interprets rec.Transcript.
	NewSource(rec registry.Record, prices *price.Table) Source
	// Launch prepares one start of the agent with agent-hud wired in.
	Launch(args []string, cfg config.Config) (Launch, error)
}

// Launch is how to start an agent.
type Launch struct {
	Command []string
	// Env is set on top of the user's environment.
	Env map[string]string
	// Interactive is false when the arguments ask for a run with no screen.
	Interactive bool
}

// PickEnv returns those of the named variables that are set. A session's record
// keeps them, so that other processes can find the agent's files.
func PickEnv(names ...string) map[string]string { return PickEnvFrom(os.Getenv, names...) }

// PickEnvFrom is PickEnv for another process's variables.
func PickEnvFrom(getenv func(string) string, names ...string) map[string]string {
	env := map[string]string{}
	for _, name := range names {
		if value := getenv(name); value != "" {
			env[name] = value
		}
	}
	return env
}
