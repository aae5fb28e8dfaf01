// Package keeper is the background process that runs cgc, watches workspaces and writes their gates.
//
// A router takes connections and leases, and hands each to the goroutine that owns its database:
//
//	socket, leases → router → database ⇄ workers (scans, cgc)
//
// A database keeps all that it knows in a [state]. It applies one message to it (events.go), asks the
// pure function [next] what to do (plan*.go), does that (steps.go), and saves the records. Anything
// slow runs in a worker (work.go), which reports back with another message.
package keeper

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

const (
	// exitDelay keeps an idle keeper for a client that is just connecting.
	exitDelay = 300 * time.Millisecond
	// connTimeout bounds each read from a client and each write to one.
	connTimeout = 10 * time.Second
	// acceptRetry is the pause after a failed accept.
	acceptRetry = 100 * time.Millisecond

	// eventInterval is the least time between two reports of file events.
	eventInterval = 10 * time.Millisecond
	// scanDelay lets all the events of one edit arrive before it is scanned.
	scanDelay = 50 * time.Millisecond
	// scanInterval is the least time between two scans that no request waits for.
	scanInterval = 100 * time.Millisecond
	// A burst of edits is synced once it has paused for syncDelay, or has lasted for maxBurst.
	syncDelay = 200 * time.Millisecond
	maxBurst  = 3 * time.Second
	// maxSyncRest caps the pause after an automatic run, which is as long as the run was.
	maxSyncRest = 30 * time.Second
	// progressInterval and noteInterval pace a run's progress, in the gate and to a client.
	progressInterval = time.Second
	noteInterval     = 5 * time.Second
	// shutdownGrace is how long an automatic run may go on once the last agent has left.
	shutdownGrace = 5 * time.Second

	// shortSyncWait is how long a sync may hold up a query that does not want to wait.
	shortSyncWait = time.Second

	// serverIdleTimeout carries our server over from one step of a command to the next.
	serverIdleTimeout = time.Second
	// ownServerWait is how long a database is left free for an agent's own cgc server to open it.
	ownServerWait = 30 * time.Second
	// newAgentWait is the same for any new agent, which may have a server that no settings told us of.
	newAgentWait = 4 * time.Second
	// ownServerPoll is how often we look whether that server has opened the database.
	ownServerPoll = 250 * time.Millisecond
	// orphanWait is how long the server of a killed keeper gets to close the database.
	orphanWait = 5 * time.Second
	orphanPoll = 20 * time.Millisecond
	// A lock whose holder is unknown is tried again after minLockRetry, doubling to maxLockRetry.
	minLockRetry = 5 * time.Second
	maxLockRetry = 5 * time.Minute
)

// Serve runs the keeper. It returns when nobody needs it any more, or when ctx
// has ended and every cgc has stopped.
func Serve(ctx context.Context) error {
	syscall.CloseOnExec(client.LockFD)
	socket := os.NewFile(client.SocketFD, "socket")
	listener, err := net.FileListener(socket)
	if err != nil {
		return errors.New("agent-hud starts its keeper by itself")
	}
	_ = socket.Close()

	path, _ := client.SocketPath()
	bound, _ := os.Stat(path)
	reachable := func() bool {
		now, _ := os.Stat(path)
		return os.SameFile(bound, now)
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		// With its socket deleted no one could reach this keeper, and its lock would keep out another.
		_ = watch.Until(serving, path, func() bool { return !reachable() })
		stop()
	}()
	route(serving, listener)

	store.Log("keeper", os.RemoveAll(client.SpillDir("")))
	if reachable() {
		_ = os.Remove(path)
	}
	_ = syscall.Close(client.LockFD)
	if ctx.Err() != nil || len(client.LiveLeases()) == 0 {
		return nil
	}
	// An agent registered as we were leaving, or still needs a keeper that it can reach.
	if err := client.StartKeeper(); !errors.Is(err, client.ErrNoAnswer) {
		return err
	}
	return nil
}
