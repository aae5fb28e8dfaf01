package doctor

import (
	"time"

	"agent-hud/host"
	"agent-hud/terminal"
)

// finding is the outcome of one check. describe turns it into sentences.
type finding struct {
	subject string // what was checked: "fifo", "graph", a host's name
	result  result

	// Each result sets only the fields that it needs.
	name       string // of a program, path, state, backend or kind of installation
	cause, fix string // as another package or program put them
	version    string
	oldest     string // the oldest version that we support
	pid        int
	count      int
	time       time.Time
	novelty    host.Novelty
	basis      terminal.Basis // of oldest
	required   bool           // the agent cannot be run without an installation
}

// result says what a check found.
type result int

const (
	configOK result = iota
	configInvalid

	fifoOK
	fifoFailed

	versionOK
	versionUntested
	versionTooOld
	versionUnknown

	noAgent
	installed
	installedUnproven // nothing shows that the agent loads it
	loadUnknown
	advice
	installDamaged
	installPendingReview
	notInstalled
	notInstalledOptional // another agent is installed, or one is running
	statusLineOK
	statusLineOff
	hooksArrive
	hooksArrivedOnce // but something else puts that in doubt
	hooksStopped     // a later session sent none
	noHookYet
	noHookFromProcess
	recordsUnknown

	binaryUnused
	binaryOK
	binaryNoHookProgram
	binaryFailed
	binaryOutdated

	terminalOK
	terminalCannotSplit
	terminalNoTmux
	terminalNoAnswer
	terminalRefusedPane
	tmuxFocusEventsOff
	kittyRemoteControlOff

	cgcOK
	cgcDisabled
	cgcNotAProgram
	keeperFailed
	databaseShared
	databaseHeld
	graphOK
	graphNotReady
	graphFailed

	mcpOK
	mcpFailed
	ownCGCServer

	recentError
)
