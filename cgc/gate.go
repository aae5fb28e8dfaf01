// Package cgc holds the data and the pure logic of the CodeGraphContext graph: the gate, which
// says whether the graph can be trusted, drift, questions and answers. It runs nothing.
package cgc

import (
	"cmp"
	"time"
)

// State is what the gate knows about a workspace's graph.
type State string

// The gate's states. Only Clean means verified.
const (
	Unknown     State = "unknown"
	Unavailable State = "unavailable"
	Unindexed   State = "unindexed"
	Busy        State = "busy"
	Corrupt     State = "corrupt"
	Indexing    State = "indexing"
	Rebuilding  State = "rebuilding"
	Syncing     State = "syncing"
	Drift       State = "drift"
	Clean       State = "clean"
)

// Change says how a file differs from the version in the graph.
type Change string

// The ways a file can drift.
const (
	Added    Change = "added"
	Modified Change = "modified"
	Deleted  Change = "deleted"
)

// FileDrift is one file that the graph is behind on.
type FileDrift struct {
	Path   string `json:"path"`
	Change Change `json:"change"`
}

// Gap says why the graph lacks some or all of a file's code.
type Gap string

// The reasons for a gap.
const (
	// SyntaxError marks a file that parsed only in part. Code near the error may be missing or misplaced.
	SyntaxError Gap = "syntax_error"
	// Skipped marks a file that cgc passed over: it has no grammar, its parser failed, or the database refused it.
	Skipped Gap = "skipped"
)

// UnparsedFile is a source file whose code is not all in the graph.
type UnparsedFile struct {
	Path   string `json:"path"`
	Reason Gap    `json:"reason"`
}

// Gate is the verdict on one workspace's graph, in the form that users read.
type Gate struct {
	Root  string      `json:"root"`
	State State       `json:"state"`
	Drift []FileDrift `json:"drift"`
	// Unparsed is as of the last run, and sorted by path. A Clean graph can have some.
	Unparsed []UnparsedFile `json:"unparsed,omitempty"`
	// Unverified marks an index that has no manifest. Its state is
	// Drift, though no file can be named.
	Unverified bool `json:"unverified"`
	// AutoSync marks drift that is about to be synced with no one's help.
	AutoSync bool `json:"auto_sync"`
	// Watched marks a record that a running keeper keeps up to date.
	Watched bool `json:"-"`
	// Polled counts the directories that are polled, not watched. An edit there shows later.
	Polled int `json:"polled_dirs,omitempty"`
	// Percent is how far a long run has got.
	Percent int `json:"percent,omitempty"`
	// Cause and Next are set when something is wrong: what, and what to do.
	Cause string `json:"cause,omitempty"`
	Next  string `json:"next,omitempty"`
	// Detail is the longer account of a fault, in several lines.
	Detail string `json:"detail,omitempty"`
	// Since is when the state began, which for a run is its start.
	Since time.Time `json:"since,omitzero"`
	// StaleSince is when the graph last stopped being clean.
	StaleSince time.Time `json:"stale_since,omitzero"`
	IndexedAt  time.Time `json:"indexed_at,omitzero"`
	Files      int       `json:"files,omitempty"`
	Backend    string    `json:"backend,omitempty"`
	Version    string    `json:"cgc_version,omitempty"`
}

// Running reports a state in which the graph is being written.
func (s State) Running() bool { return s == Indexing || s == Rebuilding || s == Syncing }

// Dated sets the times of a gate: from before's start if the state is the same, else from now.
func (g Gate) Dated(before Gate, now time.Time) Gate {
	g.Since = now
	if g.State == before.State && !before.Since.IsZero() {
		g.Since = before.Since
	}
	if g.State != Clean {
		g.StaleSince = cmp.Or(before.StaleSince, now)
	}
	return g
}
