// Package keeper is the one owner of the graph: a detached process that runs cgc, watches workspaces
// and writes their gate records, and the calls by which hooks, panes and commands reach it.
package keeper

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

const (
	// postLimit is all that a hook will spend on a keeper that does not read.
	postLimit = 20 * time.Millisecond
	// lookLimit is how long Inspect waits for the keeper before it scans by itself.
	lookLimit = 2 * time.Second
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

// Agent is a running agent that needs its workspace's graph kept.
type Agent struct {
	Process proc.ID `json:"process"`
	// Session is empty for an agent's MCP server, which knows of none.
	Session string `json:"session"`
	// OwnServer says that the user configured a cgc MCP server for this agent.
	OwnServer bool `json:"own_server"`
}

// Register has the graph at root kept while the agent lives. It never waits, and
// starts nothing where there can be no graph.
func Register(root string, agent Agent) error {
	s, err := locate(root)
	if workspace.TooBroad(root) {
		err = cgc.ErrTooBroad
	}
	if err != nil {
		return store.Save(RecordPath(root), record{Gate: cgc.AsFault(err).Gate(root)})
	}
	if err := store.Save(leasePath(root, agent), lease{agent, s}); err != nil {
		return err
	}
	conn, err := dialOrStart()
	if errors.Is(err, errHandover) {
		return nil // A keeper reads the leases as it starts and after it stops.
	} else if err != nil {
		return err
	}
	return post(conn, request{Op: opLeases, Site: s, Private: new(privateEnv())})
}

// Unregister ends what Enlist began.
func Unregister(root string, agent Agent) {
	if os.Remove(leasePath(root, agent)) == nil {
		tell(opLeases, root)
	}
}

// TurnEnded has the keeper look for changes that no watch reported.
func TurnEnded(root string) { tell(opTurnEnded, root) }

// GraphAnswered reports that a cgc server answered a query about root.
func GraphAnswered(root string) { tell(opAnswered, root) }

func tell(what op, root string) {
	if conn, err := dial(); err == nil {
		_ = post(conn, request{Op: what, Site: site{Root: root}})
	}
}

// Recorded is the gate as last written, for the price of one file read.
func Recorded(root string) cgc.Gate {
	rec := readRecord(root)
	rec.Gate.Watched = rec.Keeper.Alive()
	return rec.Gate
}

// Installed reports whether there is a cgc to run.
func Installed() bool {
	_, err := locate("")
	return err == nil
}

// Inspect is the gate as it stands now. It starts no cgc.
func Inspect(root string) cgc.Gate {
	if workspace.TooBroad(root) {
		return cgc.ErrTooBroad.Gate(root)
	}
	if conn, err := dial(); err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), lookLimit)
		defer cancel()
		if last, _ := exchange(ctx, conn, request{Op: opLook, Site: site{Root: root}}, nil); last.Result != nil {
			return last.Result.Gate
		}
	}
	// A pane has the multiplexer's environment; the record has the agent's.
	rec := readRecord(root)
	if _, err := os.Stat(rec.Site.Program); err != nil {
		if rec.Site, err = locate(root); err != nil {
			return cgc.AsFault(err).Gate(root)
		}
	}
	return since(judgeAlone(rec.Site.setup()), rec.Gate, time.Time{})
}

// judgeAlone goes by the keeper's last word on the index and a scan of its own.
func judgeAlone(setup cgc.Setup) cgc.Gate {
	mem, manifest := recall(setup)
	evidence := mem.evidence()
	if use := setup.Database.Use(); use.Locked {
		leases := slices.Collect(maps.Values(liveLeases()))
		evidence.Locked = slices.ContainsFunc(leases, func(l lease) bool { return l.Agent.OwnServer })
		if len(leases) == 0 && !readCustody(setup.Database).Open {
			evidence.Fault = cgc.ErrLocked // It is neither an agent's server nor ours.
		}
	}
	if mem.Index.Standing == cgc.Verified {
		tree, err := setup.Scan(manifest.Tree, nil)
		if err != nil {
			evidence.Fault = cgc.AsFault(err)
		}
		evidence.Drift = manifest.Drift(tree)
	}
	return setup.Judge(evidence)
}
