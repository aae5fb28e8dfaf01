package keeper

import (
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"
	"agent-hud/internal/config"
)

// maxRunsInARow ends a loop over drift that no run removes.
const maxRunsInARow = 3

// A graph is one workspace in one database.
type graph struct {
	settings
	saved    project.Saved
	manifest cgc.Manifest // of a verified index
	scanState
	checkState
	syncState
}

// settings is how a graph's agents, or else its latest command, want cgc to be run.
type settings struct {
	target client.Target
	// private is the part of their environment that may hold passwords.
	private cgc.Env
	runner  driver.Runner
	config  config.Config
	// build identifies the cgc that is installed now.
	build string
	// wouldCreateProjectDir means that a first index would put cgc's directory into the project.
	wouldCreateProjectDir bool
}

// scanState compares a verified index with the files on disk.
type scanState struct {
	scanning bool
	// changedAt is when the files may last have changed. A scan is due while it is after scannedAt.
	changedAt time.Time
	// nextScan is the earliest time for a scan that no request waits for.
	nextScan time.Time

	// The rest is from the latest scan, which began at scannedAt.
	scannedAt time.Time
	tree      cgc.Tree
	scanErr   error
	drift     []cgc.FileDrift
	syncable  bool // a run could lessen the drift
}

// checkState compares the saved index with the database. A check goes by the
// database's files where they are enough, and otherwise probes with cgc.
type checkState struct {
	checkDue bool
	// retryAt, if set, makes a check due at that time.
	retryAt   time.Time
	lockRetry time.Duration
	// mayHaveChanged makes the next check probe, unless the files prove that nothing has changed.
	mayHaveChanged bool

	// The latest check ended at checkedAt, with checkErr, and probed or did not.
	checkedAt time.Time
	checkErr  error
	probed    bool

	// lockedByAgent means that an agent's own server has the database to itself.
	lockedByAgent bool
	// agentServerAnswered means that such a server has answered a query since the last probe.
	agentServerAnswered bool
}

// syncState decides on the runs that no command asks for.
type syncState struct {
	// sessionStarting lasts from a session's start until any run that it calls for has begun.
	sessionStarting bool
	// active means that a file has changed or a query has come since that start.
	active bool
	// preparseDue asks the server to parse the workspace ahead of the first edit.
	preparseDue bool

	burstBegan, editedAt time.Time
	restUntil            time.Time

	runs       int // all that have begun
	fullSyncs  int // automatic syncs of an unverified index in this session
	runsInARow int // automatic runs since the last edit, turn or query
}

func (g *graph) verified() bool { return g.saved.Index.Status == cgc.Verified }

func (g *graph) faulty() bool { return g.saved.Fault != cgc.Fault{} }

// scannedSince reports whether the drift is known as of t. Only a verified index has any.
func (g *graph) scannedSince(t time.Time) bool {
	return !g.verified() || !g.scannedAt.IsZero() && !g.scannedAt.Before(t)
}

// runDue is the run that should start without a command, or "".
func (g *graph) runDue() cgc.State {
	atStart, afterEdits := g.config.Lifecycle.SyncOnStart, g.config.Freshness.AutoSync
	wanted := !g.saved.Manual && (g.sessionStarting && atStart || afterEdits && (atStart || g.active))
	switch status := g.saved.Index.Status; {
	case g.faulty() || g.lockedByAgent || status == "" || g.runsInARow >= maxRunsInARow:
	case status == cgc.Absent:
		if g.sessionStarting && g.config.Lifecycle.AutoCreate && !g.wouldCreateProjectDir {
			return cgc.Indexing
		}
	case status == cgc.Verified:
		if wanted && g.syncable {
			return cgc.Syncing
		}
	case wanted && g.fullSyncs < g.config.Freshness.MaxSyncsPerSession:
		return cgc.Syncing
	}
	return ""
}

// needsProbe reports whether a probe of the free database could tell us anything.
func (s *state) needsProbe(g *graph, mayHaveChanged bool) bool {
	revision := s.revision()
	filesSuffice := revision != "" && s.disk.exclusive &&
		g.saved.Index.Status != "" && !g.faulty() && !g.saved.Manual && g.saved.Build == g.build
	return revision != g.saved.Index.Revision || g.saved.Fault.State() == cgc.Busy || mayHaveChanged && !filesSuffice
}
