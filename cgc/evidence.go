package cgc

import (
	"fmt"
	"time"
)

// Standing is how far a workspace's index is known.
type Standing string

// The standings of an index. The zero value means that nobody has looked.
const (
	Absent     Standing = "absent"
	Incomplete Standing = "incomplete" // a run of ours began and did not finish
	Unverified Standing = "unverified"
	Verified   Standing = "verified" // a manifest vouches for it
)

// Index is what is remembered about one workspace in one database.
type Index struct {
	Standing  Standing  `json:"standing"`
	IndexedAt time.Time `json:"indexed_at,omitzero"`
	Size
	// OnlyMain marks an Absent index of a worktree whose main checkout has one.
	OnlyMain bool `json:"only_main,omitempty"`
	// Revision is that of the database when this was last confirmed.
	Revision string `json:"revision"`
}

// Exists reports whether the database holds some graph of the workspace.
func (ix Index) Exists() bool { return ix.Standing != "" && ix.Standing != Absent }

// After is what is known once a probe has seen the database.
func (ix Index) After(seen Sighting) Index {
	sameRun := seen.IndexedAt.Equal(ix.IndexedAt)
	switch {
	case ix.Standing == Verified && seen.Found && sameRun && seen.Size == ix.Size:
		return ix
	case seen.Files == 0:
		return Index{Standing: Absent, OnlyMain: seen.OnlyMain}
	case ix.Standing == Incomplete && (sameRun || ix.IndexedAt.IsZero()):
		return Index{Standing: Incomplete, IndexedAt: seen.IndexedAt, Size: seen.Size}
	}
	return Index{Standing: Unverified, IndexedAt: seen.IndexedAt, Size: seen.Size}
}

// Evidence is all that a verdict rests on.
type Evidence struct {
	Index Index
	// Drift is from the latest scan, and means something only if Index is Verified.
	Drift []FileDrift
	// Run is Indexing, Rebuilding or Syncing while one goes on.
	Run     State
	Percent int
	// Mending means that a sync will start by itself.
	Mending bool
	// Failure is why the run that left the index Incomplete ended.
	Failure string
	// Fault is why the latest probe or run failed.
	Fault Fault
	// Locked means that an agent's own server has the database to itself.
	Locked  bool
	Version string
}

// Judge gives the verdict. Since is left for the caller, who has a clock.
func (s Setup) Judge(e Evidence) Gate {
	g := Gate{
		Root: s.Root, Drift: []FileDrift{}, IndexedAt: e.Index.IndexedAt, Files: e.Index.Files,
		Backend: s.Database.Actual().Backend, Version: e.Version,
	}
	index, sync := runIndex, runSync
	if e.Locked {
		index, sync = "index once the agent has ended", "sync once the agent has ended"
	} else if e.Mending {
		sync = ""
	}
	switch standing := e.Index.Standing; {
	case e.Run != "":
		g.State, g.Percent, g.Drift = e.Run, e.Percent, append(g.Drift, e.Drift...)
	case e.Fault.State != "":
		g = g.failing(e.Fault)
	case standing == "" && e.Locked:
		g = g.failing(ErrInService)
	case standing == "":
		g.State = Unknown
	case standing == Absent || e.Index.Revision != "" && s.Database.Missing():
		g.State, g.Cause, g.Next = Unindexed, ErrNoIndex.Cause, index
		g.IndexedAt, g.Files = time.Time{}, 0
		if e.Index.OnlyMain {
			g.Cause = "The index belongs to the main checkout"
		}
	case standing == Incomplete:
		g.State, g.Unverified, g.Cause, g.Next, g.Detail = Drift, true, "Indexing did not finish", sync, e.Failure
	case standing == Unverified:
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
