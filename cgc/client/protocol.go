package client

import (
	"time"

	"agent-hud/cgc"
)

// Request is the one line of JSON that a client sends on a connection.
type Request struct {
	Op      Op             `json:"op"`
	Target  Target         `json:"site"`
	Private *cgc.Env       `json:"private,omitempty"`
	Call    cgc.Call       `json:"call,omitzero"`
	Command cgc.CLICommand `json:"errand,omitzero"`
	// NoWait has a query fail with cgc.ErrNotReady rather than wait long.
	NoWait bool `json:"no_wait,omitempty"`
	// Age is how long ago the question was asked that this query is a part of.
	Age time.Duration `json:"age,omitempty"`
}

// Op is what a request asks for.
type Op string

// The operations.
const (
	OpLeases    Op = "leases"
	OpTurnEnded Op = "turn-ended"
	OpAnswered  Op = "answered"
	OpLook      Op = "look"
	OpStatus    Op = "status"
	OpIndex     Op = "index"
	OpSync      Op = "sync"
	OpRebuild   Op = "rebuild"
	OpCall      Op = "call"
	OpCLI       Op = "errand"
	OpTools     Op = "tools"
)

// Reply is a line of JSON from the keeper. The first is empty and says that the request was
// taken up. Those that follow are notes on progress, until one is Done. A client
// cancels a query by hanging up.
type Reply struct {
	Text   string     `json:"text,omitempty"`
	Done   bool       `json:"done,omitempty"`
	Result *Result    `json:"result,omitempty"`
	Fault  *cgc.Fault `json:"fault,omitempty"`
}

// Result is an answer, with the state of the graph that gave it.
type Result struct {
	cgc.Answer
	Gate cgc.Gate `json:"gate"`
}
