package cgc

import (
	"fmt"
	"time"
)

// IndexStatus is how far a workspace's index is known.
type IndexStatus string

// The statuss of an index. The zero value means that nobody has looked.
const (
	Absent     IndexStatus = "absent"
	Incomplete IndexStatus = "incomplete" // a run of ours began and did not finish
	Unverified IndexStatus = "unverified"
	Verified   IndexStatus = "verified" // a manifest vouches for it
)

// Index is what is remembered about one workspace in one database.
type Index struct {
	Status    IndexStatus `json:"status"`
	IndexedAt time.Time   `json:"indexed_at,omitzero"`
	Size
	// OnlyMain marks an Absent index of a worktree whose main checkout has one.
	OnlyMain bool `json:"only_main,omitempty"`
	// Revision is that of the database when this was last confirmed.
	Revision string `json:"revision"`
}

// Exists reports whether the database holds some graph of the workspace.
func (ix Index) Exists() bool { return ix.Status != "" && ix.Status != Absent }

// After is what is known once a probe has seen the database.
func (ix Index) After(seen Probe) Index {
	sameRun := seen.IndexedAt.Equal(ix.IndexedAt)
	switch {
	case ix.Status == Verified && seen.Found && sameRun && seen.Size == ix.Size:
		return ix
	case seen.Files == 0:
		return Index{Status: Absent, OnlyMain: seen.OnlyMain}
	case ix.Status == Incomplete && (sameRun || ix.IndexedAt.IsZero()):
		return Index{Status: Incomplete, IndexedAt: seen.IndexedAt, Size: seen.Size}
	}
	return Index{Status: Unverified, IndexedAt: seen.IndexedAt, Size: seen.Size}
}

// Evidence is all that a verdict rests on.
type Evidence struct {
	Root, Backend string
	// DatabaseMissing means that the files of an embedded database are gone.
	DatabaseMissing bool
	Index           Index
	// Drift is from the latest scan, and means something only if Index is Verified.
	Drift []FileDrift
	// Run is Indexing, Rebuilding or Syncing while one goes on.
	Run     State
	Percent int
	// SyncDue means that a sync will start by itself.
	SyncDue bool
	// Failure is why the run that left the index Incomplete ended.
	Failure string
	// Fault is why the latest probe or run failed.
	Fault Fault
	// Locked means that an agent's own server has the database to itself.
	Locked  bool
	Version string
}

// Gate gives the verdict. Since is left for the caller, who has a clock.
func (e Evidence) Gate() Gate {
	g := Gate{
		Root: e.Root, Drift: []FileDrift{}, IndexedAt: e.Index.IndexedAt, Files: e.Index.Files,
		Backend: e.Backend, Version: e.Version,
	}
	index, sync := runIndex, runSync
	if e.Locked {
		index, sync = "index once the agent has ended", "sync once the agent has ended"
	} else if e.SyncDue {
		sync = ""
	}
	switch status := e.Index.Status; {
	case e.Run != "":
		g.State, g.Percent, g.Drift = e.Run, e.Percent, append(g.Drift, e.Drift...)
	case e.Fault.State != "":
		g = g.failing(e.Fault)
	case status == "" && e.Locked:
		g = g.failing(ErrInService)
	case status == "":
		g.State = Unknown
	case status == Absent || e.Index.Revision != "" && e.DatabaseMissing:
		g.State, g.Cause, g.Next = Unindexed, ErrNoIndex.Cause, index
		g.IndexedAt, g.Files = time.Time{}, 0
		if e.Index.OnlyMain {
			g.Cause = "The index belongs to the main checkout"
		}
	case status == Incomplete:
		g.State, g.Unverified, g.Cause, g.Next, g.Detail = Drift, true, "Indexing did not finish", sync, e.Failure
	case status == Unverified:
		g.State, g.Unverified, g.Cause, g.Next = Drift, true, "Graph is unverified", sync
	case len(e.Drift) == 1:
		g.State, g.Drift, g.Cause, g.Next = Drift, e.Drift, "Graph is 1 file behind", sync
	case len(e.Drift) > 1:
		g.State, g.Drift, g.Cause, g.Next = Drift, e.Drift, fmt.Sprintf("Graph is %d files behind", len(e.Drift)), sync
	default:
		g.State = Clean
	}
	g.AutoSync = g.State == Drift && sync == ""
	return g
}

// Gate is the verdict on a workspace whose cgc cannot be tried at all.
func (f Fault) Gate(root string) Gate { return Gate{Root: root, Drift: []FileDrift{}}.failing(f) }

func (g Gate) failing(f Fault) Gate {
	g.State, g.Cause, g.Next, g.Detail = f.State, f.Cause, f.Next, f.Detail
	return g
}

// Probe is what a probe saw of a workspace in the database.
type Probe struct {
	Found bool
	// IndexedAt is the stamp of the run that last wrote the index.
	IndexedAt time.Time
	Size
	// OnlyMain means that a linked worktree has no index, and its main checkout has.
	OnlyMain bool
	// Overlaps means that another indexed project lies inside this one, or around it.
	Overlaps bool
}

// Size shows a graph that has changed and kept its stamp: one that cgc is
// writing, or that lost something to an overlapping project.
type Size struct {
	// Files counts the parsed files, which leaves out those known only by name.
	Files int `json:"files"`
	Calls int `json:"calls"`
}
