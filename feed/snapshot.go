// Package feed joins every source (the session's events, the host's transcript, git, MCP and the
// graph's gate) into one Snapshot.
package feed

import (
	"time"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/session"
	"agent-hud/workspace/git"
)

// Snapshot is all that the pane and `status` show. It is never changed once
// it has been handed out.
type Snapshot struct {
	Session  session.Summary  `json:"session"`
	Git      *git.Status      `json:"git"` // nil outside a checkout, or until git answers
	MCP      []session.Server `json:"mcp"`
	Graph    cgc.Gate         `json:"graph"`
	Access   Access           `json:"graph_server,omitzero"`
	Guidance Guidance         `json:"guidance"`
	// Spent is what all agents have cost lately. It is nil while no monitor counts it.
	Spent *session.Totals `json:"spent"`
	// Others holds the other listed sessions, in the order of the inbox.
	Others []session.Summary `json:"-"`
	// Warnings holds what is wrong apart from the graph, whose Gate says its own.
	Warnings []Warning `json:"warnings"`

	// TurnChanges are those of the running or latest turn, and SessionChanges of all. They are nil until they are known.
	TurnChanges, SessionChanges *session.Changes `json:"-"`

	// Reconnecting is set while the FIFO is missing and the agent lives.
	Reconnecting bool `json:"-"`
	// Loading is set while history is being read, so totals are still short.
	Loading bool `json:"-"`
	// SwitchedAt is when this session replaced another in the pane.
	SwitchedAt time.Time `json:"-"`
}

// Guidance is where the routing card stands.
type Guidance struct {
	State guidance.State `json:"state"`
}

// Access is the MCP server by which the agent reaches the graph.
type Access struct {
	// Kind is empty while there is no session.
	Kind   AccessKind `json:"kind"`
	Failed bool       `json:"failed"`
	// Switch is the step from a server of the agent's own to the shared one.
	Switch string `json:"switch,omitempty"`
}

// AccessKind says whose server it is.
type AccessKind string

// The kinds of access.
const (
	NoServer     AccessKind = "none"
	SharedServer AccessKind = "shared"
	OwnServer    AccessKind = "own"
)

// Warning names a cause and the next step.
type Warning struct {
	Cause string `json:"cause"`
	Next  string `json:"next,omitempty"`
	// Until is when it lapses, if it does.
	Until time.Time `json:"-"`
}
