// Package host says what agent-hud needs of a coding agent. Each subpackage provides it for one agent,
// and is the only place that knows that agent's field names.
package host

import (
	"context"
	"io"
	"os"
	"time"

	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// Host is one coding agent.
type Host interface {
	// Name is the word for it on the command line.
	Name() string

	// Serve reads what the agent sends to its hook, and hands on each message.
	Serve(in io.Reader, out io.Writer, now func() time.Time, handle func(Message)) error
	// FindCard searches the conversation's history for a routing card of any version.
	FindCard(registry.Record) Card

	// Follow opens the agent's own records of a session.
	Follow(registry.Record, *price.Table) Source
	// Window reads what the session's context is measured against.
	Window(registry.Record) WindowRule
	// Servers lists the MCP servers that are configured for a session.
	Servers(registry.Record) []Server

	// Launch prepares one start of the agent with agent-hud wired in.
	Launch(args []string, cfg config.Config) (Launch, error)
	// Install and Uninstall list the steps that wire, or unwire, every later start.
	// The error is why none should be taken.
	Install(cfg config.Config, statusLine bool) ([]Step, error)
	Uninstall() ([]Step, error)
	// Renew brings an installation in step with this program and its settings, at a session's start.
	Renew() error
	// Examine looks at the installation for `doctor`.
	Examine() Installation
}

// Tapper is a Host with a status line.
type Tapper interface {
	// Tap turns what it sends that into a Quoted event.
	Tap(input []byte, at time.Time) (session.Event, error)
}

// WindowRule gives the window for a model whose size the agent has reported, or with 0 has not.
type WindowRule func(model string, size int) session.Window

// Trigger is the point in a session's life that a Message marks, if any.
type Trigger int

// The moments that call for more than journaling.
const (
	NoTrigger  Trigger = iota
	Start              // with an empty conversation
	Resume             // with an earlier conversation, its own or a fork's
	Compaction         // the conversation was replaced by a summary
	Prompt
	SubagentStart
	TurnEnd
	Command // the person typed /cgc, with Args
	Move    // to another directory for good, such as a worktree
	Leave   // for another session
	Exit    // the agent is ending, rather than moving to another session
)

// Message is one report from the agent.
type Message struct {
	Session  string
	Subagent string
	// Transcript is where the session is logged now, which a move changes.
	Transcript string
	Trigger    Trigger
	Args       string
	Events     []session.Event
	// GraphAnswered is set when a graph tool gave a result.
	GraphAnswered bool
	// Identify describes the session, all but its Root and Since. It is a
	// function because most messages have no need of it.
	Identify func() (registry.Record, error)
	// Inject may be called once. It is nil where the agent takes no words.
	Inject func(Injection) error
	// Push comes with the start of a session whose agent cannot wait for Say. It
	// is called whenever what the agent should say changes.
	Push func(Guidance) error
	// Delivery is what such an agent made of that at a prompt.
	Delivery *Delivery
}

// Guidance is what holds until the next push.
type Guidance struct {
	// Card goes with every prompt, and Note with the next.
	Card string `json:"card,omitempty"`
	Note string `json:"note,omitempty"`
	// Notice is shown to the person at once, and Status all the while.
	Notice string `json:"notice,omitempty"`
	Status string `json:"status,omitempty"`
}

// Delivery says which of a Standing went to the model, or that that failed.
type Delivery struct {
	Card, Failed bool
	Note         string
}

// Injection are added to what the model reads, and shown to the person.
type Injection struct{ Model, Person string }

// CommandLimit is the longest that the answer to a Command takes.
const CommandLimit = 20 * time.Second

// Card is what a history says of the routing card.
type Card int

// What FindCard can find.
const (
	CardUnknown    Card = iota // the history cannot be read yet
	CardNever                  // none was ever sent
	CardDropped                // lost to a compaction or a rewind
	CardUnanswered             // there, with nothing from the model after it
	CardHeld
)

// Launch is how to start an agent.
type Launch struct {
	Command []string
	// Interactive is false when the arguments ask for a run with no screen.
	Interactive bool
}

// Step is one change that an installation makes.
type Step struct {
	Description string
	Do          func(context.Context) error
}

// Installation is how far an agent is wired.
type Installation struct {
	// Part is what `install` adds to this agent, such as "plugin".
	Part      string
	Installed bool
	// Untapped is why a Tapper's status line gives us no figures, which breaks nothing.
	Untapped Problem
	// Running lists the agents at work, where the host tells of them.
	Running  []proc.ID
	Problems []Problem
}

// Problem is something that breaks an installation, and what mends it.
type Problem struct{ Cause, Fix string }

// Removal is the step that removes a directory of ours, if it is there.
func Removal(dir string) []Step {
	if _, err := os.Stat(dir); err != nil {
		return nil
	}
	return []Step{{Description: "remove " + dir, Do: func(context.Context) error { return os.RemoveAll(dir) }}}
}

// Env picks the variables that a reader in another process needs of the agent's.
func Env(names ...string) map[string]string {
	env := map[string]string{}
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return env
}
