package host

import (
	"math"
	"time"

	"agent-hud/internal/registry"
	"agent-hud/session"
)

// This file has an interface for each thing that only some agents can do. Callers
// use the function beside it, which supplies the default for the other agents.

// StatusLineDecoder is a Host that runs a command for its status line.
type StatusLineDecoder interface {
	// DecodeStatusLine turns that command's input into a HostFigures event.
	DecodeStatusLine(input []byte, at time.Time) (session.Event, error)
}

// StatusLineHost is all that the status line needs of its agent.
type StatusLineHost interface {
	Host
	StatusLineDecoder
}

// MCPLister is a Host whose MCP configuration can be read.
type MCPLister interface {
	// MCPServers lists the servers configured for a session, sorted by name. It starts none.
	MCPServers(registry.Record) []Server
}

// MCPServers lists the MCP servers configured for a session, or none if h cannot tell.
func MCPServers(h Host, rec registry.Record) []Server {
	if lister, ok := h.(MCPLister); ok {
		return lister.MCPServers(rec)
	}
	return nil
}

// CardFinder is a Host that keeps injected text in the conversation's history.
type CardFinder interface {
	// FindCard searches that history for a routing card of any version.
	// It reads about budget bytes at most, and saves its progress for the next search.
	FindCard(rec registry.Record, budget int64) CardState
}

// NoBudget lets a search read all that it needs. It is not for hooks.
const NoBudget = math.MaxInt64

// CardState is what a history says of the routing card.
type CardState int

// The states of the card. In the last two the model can see it.
const (
	CardUnknown    CardState = iota // the history cannot be read yet
	CardOverBudget                  // only a search with a larger budget can tell
	CardNeverSent                   // the history has none
	CardDropped                     // a compaction or a rewind removed it
	CardUnanswered                  // present, with nothing from the model after it
	CardAnswered                    // present, and the conversation went on
)

// FindCard searches a session's history for the routing card. If h keeps no
// injected text, a resumed session has no card and needs a new one.
func FindCard(h Host, rec registry.Record, budget int64) CardState {
	if finder, ok := h.(CardFinder); ok {
		return finder.FindCard(rec, budget)
	}
	return CardNeverSent
}

// ContextSizer is a Host whose settings affect how much context a session may use.
type ContextSizer interface {
	// ContextWindow reads those settings for a session. It passes over a growing file of more than budget bytes.
	ContextWindow(rec registry.Record, budget int64) WindowFunc
}

// WindowFunc returns a model's context window. Size is the one that the agent reported, or 0.
// Version is the agent's own, or empty.
type WindowFunc func(model string, size int, version string) session.Window

// ContextWindow returns how to size a session's context. The default is the reported size.
func ContextWindow(h Host, rec registry.Record, budget int64) WindowFunc {
	if sizer, ok := h.(ContextSizer); ok {
		return sizer.ContextWindow(rec, budget)
	}
	return func(_ string, size int, _ string) session.Window {
		return session.Window{Tokens: size, Kind: session.ModelSize}
	}
}
