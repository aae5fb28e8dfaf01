package keeper

import (
	"context"
	"sync"
	"time"

	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"

	"agent-hud/internal/proc"
)

// A database is shared by the graphs in it. They take turns to probe and to
// write, and put their queries to its one server at any time.
type database struct {
	project.Database
	k    *keeper
	turn mutex

	// door is held to start or stop the server, and to become one of its users.
	door  mutex
	users sync.WaitGroup

	server *driver.Server
	// ours means that any lock on the database is that of a cgc of ours.
	ours bool
	busy int // counts users
	// warm means that the server has done work that more is likely to follow.
	warm    bool
	custody project.WriteTracker
	rest    *time.Timer

	// writing means that the turn is with a run that may take minutes.
	writing bool
	// abandon ends a run that nobody asked for.
	abandon context.CancelFunc
}

func (k *keeper) database(id project.Database) *database {
	if k.databases[id] == nil {
		db := &database{Database: id, k: k, turn: make(mutex, 1), door: make(mutex, 1), custody: id.LoadTracker()}
		db.rest = time.AfterFunc(serverRest, db.retire)
		k.databases[id] = db
		if db.custody.Open {
			db.turn <- struct{}{}
			k.tasks.Go(db.outwaitOrphan)
		}
	}
	return k.databases[id]
}

// use is who else has the database open.
func (db *database) use() project.Use {
	before, use := locked(db.k, db.holding), db.Use()
	if use.Locked && (before || locked(db.k, db.holding)) {
		return project.Use{}
	}
	return use
}

// awaited reports that an agent's own server may be about to open the database.
// It would outwait a probe's lock. But it would give up on a server that stays,
// and on FalkorDB Lite be cut off by one that leaves, so for those cases any new
// agent gets a head start.
func (db *database) awaited(headStart time.Duration) bool {
	return locked(db.k, func() bool {
		return db.Embedded() && db.hasTenant(func(t *tenant) bool {
			age := time.Since(t.arrived)
			return age < headStart && db.server == nil || t.OwnServer && age < serverStart
		})
	})
}

// The rest need the keeper's mutex.

// holding is ours, unless the server has died unnoticed.
func (db *database) holding() bool { return db.ours && (db.server == nil || !db.server.Gone()) }

func (db *database) hasTenant(match func(*tenant) bool) bool {
	return db.k.hasTenant(func(t *tenant) bool { return t.graph.db == db && match(t) })
}

func (db *database) deserted() bool { return !db.hasTenant(func(*tenant) bool { return true }) }

// serves reports that the process with the lock is an agent's own server.
func (db *database) serves(holder int) bool {
	id, err := proc.Of(holder)
	return db.hasTenant(func(t *tenant) bool {
		return t.OwnServer || t.graph.answered || err == nil && id.DescendsFrom(t.Process)
	})
}

// reconsider follows a change of tenants.
func (db *database) reconsider() {
	db.rest.Reset(0)
	if db.abandon != nil && db.deserted() {
		time.AfterFunc(lastWord, func() {
			db.k.mu.Lock()
			defer db.k.mu.Unlock()
			if db.abandon != nil && db.deserted() {
				db.abandon()
			}
		})
	}
}
