package keeper

import (
	"context"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
)

// A database is shared by the graphs in it, which take turns to run cgc.
type database struct {
	cgc.Database
	k    *keeper
	turn chan struct{}
	// writing means that the turn is with a run that may take minutes.
	writing bool
}

func (k *keeper) database(id cgc.Database) *database {
	if k.databases[id] == nil {
		k.databases[id] = &database{Database: id, k: k, turn: make(chan struct{}, 1)}
	}
	return k.databases[id]
}

// take waits for the turn.
func (db *database) take(ctx context.Context) error {
	select {
	case db.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (db *database) release() { <-db.turn }

func (db *database) isWriting() bool {
	db.k.mu.Lock()
	defer db.k.mu.Unlock()
	return db.writing
}

// read runs a cgc that changes no graph. It rewrites the file all the same, and
// the graphs in it must not take that for news and probe each other in turn.
func (db *database) read(run func()) {
	before := db.Revision()
	run()
	after := db.Revision()
	db.k.mu.Lock()
	defer db.k.mu.Unlock()
	for _, g := range db.k.graphs {
		if g.db == db && g.mem.Index.Revision == before {
			g.mem.Index.Revision = after
		}
	}
}

// awaited reports that an agent's own server may be about to open the database.
// It would outwait a short lock, but on FalkorDB Lite it would attach to a cgc
// of ours and be cut off for good, so there any new agent gets a head start.
func (db *database) awaited(headStart time.Duration) bool {
	if !db.Lite() {
		headStart = 0
	}
	db.k.mu.Lock()
	defer db.k.mu.Unlock()
	for _, t := range db.k.agents {
		age := time.Since(t.arrived)
		if t.graph.db == db && (age < headStart || db.Embedded() && t.OwnServer && age < serverStart) {
			return true
		}
	}
	return false
}

// serves reports that the process with the lock is an agent's own server. The
// caller has the keeper's mutex.
func (db *database) serves(holder int) bool {
	id, err := proc.Of(holder)
	for _, t := range db.k.agents {
		if t.graph.db == db && (t.OwnServer || t.graph.answered || err == nil && id.DescendsFrom(t.Process)) {
			return true
		}
	}
	return false
}
