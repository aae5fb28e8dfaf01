// Package keeper is the one owner of the graph: a detached process that runs cgc, watches workspaces
// and writes their gate records, and the calls by which hooks, panes and commands reach it.
package keeper

import (
	"time"
)

const (
	// redialEvery and redialFor carry a command over a keeper's start or exit.
	redialEvery = 20 * time.Millisecond
	redialFor   = 10 * time.Second
	// linger keeps the keeper for a caller that is just connecting.
	linger = 300 * time.Millisecond
	// settle lets a burst of file events end before a scan.
	settle = 100 * time.Millisecond
	// quiet ends a burst of edits, which is synced after longestBurst even so.
	quiet        = 200 * time.Millisecond
	longestBurst = 3 * time.Second
	longestRest  = 30 * time.Second
	// patience is how long a query waits for a sync. After that it is answered with a caveat.
	patience = 10 * time.Second
	// showEvery and noteEvery pace a run's progress, in the gate and to a command.
	showEvery = time.Second
	noteEvery = 5 * time.Second
	// serverRest carries a server over from one step of a command to the next.
	serverRest = time.Second
	// lastWord is how long a run may go on once the last agent has left.
	lastWord = 5 * time.Second
	// serverStart is how long a database is left to an agent's own cgc server
	// that has yet to open it, and serverLook how often we see whether it has.
	serverStart = 30 * time.Second
	serverLook  = 250 * time.Millisecond
	// headStart is the same for a server that no settings file told us of.
	headStart = 4 * time.Second
	// firstRetry doubles to lastRetry while a lock has no holder to wait for.
	firstRetry = 5 * time.Second
	lastRetry  = 5 * time.Minute
)
