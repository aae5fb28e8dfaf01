package cgc

import (
	"time"
)

// IndexStatus is how far a workspace's index is known.
type IndexStatus string

// The statuses of an index. The zero value means that nobody has looked.
const (
	Absent     IndexStatus = "absent"
	Incomplete IndexStatus = "incomplete" // a run of ours began and did not finish
	Unverified IndexStatus = "unverified"
	Verified   IndexStatus = "verified" // a manifest says what it was made from
)

// Index is what is known about one workspace in one database.
type Index struct {
	Status    IndexStatus `json:"standing"`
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
	case ix.Status == Verified && seen.Found && sameRun && !seen.Unfinished && seen.Size == ix.Size:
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
	// Unparsed is from the manifest, and likewise.
	Unparsed []UnparsedFile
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

// Problem is what keeps the graph from being clean, if anything does. It does not count a run.
func (e Evidence) Problem() Fault {
	problem := Fault{Locked: e.Locked}
	switch status := e.Index.Status; {
	case e.Fault.Cause != 0:
		return e.Fault
	case status == "" && e.Locked:
		problem.Cause = ErrInService
	case status == "":
		problem.Cause = ErrUnchecked
	case status == Absent && e.Index.OnlyMain:
		problem.Cause = ErrOnlyMainIndexed
	case status == Absent || e.Index.Revision != "" && e.DatabaseMissing:
		problem.Cause = ErrNoIndex
	case status == Incomplete:
		problem.Cause, problem.Detail = ErrIncomplete, e.Failure
	case status == Unverified:
		problem.Cause = ErrUnverified
	case len(e.Drift) > 0:
		problem.Cause, problem.Files = ErrBehind, len(e.Drift)
	}
	return problem
}

// Gate gives the verdict. Its times are left for Dated.
func (e Evidence) Gate() Gate {
	g := Gate{
		Root: e.Root, State: Clean, Drift: []FileDrift{}, IndexedAt: e.Index.IndexedAt, Files: e.Index.Files,
		Backend: e.Backend, Version: e.Version,
	}
	if e.Index.Status == Verified && !e.DatabaseMissing {
		g.Unparsed = e.Unparsed
	}
	if e.Run != "" {
		g.State, g.Percent, g.Drift = e.Run, e.Percent, append(g.Drift, e.Drift...)
		return g
	}
	problem := e.Problem()
	switch problem.Cause {
	case 0:
		return g
	case ErrUnchecked: // The check is on its way, so there is nothing to warn of.
		g.State = Unknown
		return g
	case ErrNoIndex, ErrOnlyMainIndexed:
		g.IndexedAt, g.Files = time.Time{}, 0
	case ErrIncomplete, ErrUnverified:
		g.Unverified = true
	case ErrBehind:
		g.Drift = e.Drift
	}
	if g = g.withFault(problem); g.State == Drift && e.SyncDue && !e.Locked {
		g.AutoSync, g.Next = true, ""
	}
	return g
}

// Probe is what a probe saw of a workspace in the database.
type Probe struct {
	Found bool
	// IndexedAt is the stamp of the run that last wrote the index.
	IndexedAt time.Time
	Size
	// Unfinished means that a later run has begun to write, and has not ended well.
	Unfinished bool `json:"-"`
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
