package keeper

import (
	"context"
	"crypto/rand"

	"agent-hud/cgc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

// custody tells our own writes to a database's files from anyone else's. Any
// cgc rewrites them, even for a query, and that must not pass for news.
type custody struct {
	// Epoch names a stretch of time in which only our cgcs have opened it.
	Epoch string `json:"epoch"`
	// Left is the revision at which the last of them closed it.
	Left string `json:"left"`
	// Open means that one of them has it, or had when its keeper died.
	Open bool `json:"open"`
}

func custodyPath(db cgc.Database) string {
	return store.Path("graph", "databases", databaseKey(db)+".json")
}

func databaseKey(db cgc.Database) string { return store.Key(db.Backend + ":" + db.Path) }

func readCustody(db cgc.Database) custody {
	c, _ := store.Load[custody](custodyPath(db))
	return c
}

func (db *database) saveCustody() {
	store.Log("keeper", store.Save(custodyPath(db.Database), db.custody))
}

// revision changes when someone else may have written to the database. It is
// empty when that cannot be told. The caller has the keeper's mutex.
func (db *database) revision() string {
	files := db.Revision()
	if db.custody.Epoch != "" && (db.ours && (db.server == nil || db.server.Alive()) || files != "" && files == db.custody.Left) {
		return db.custody.Epoch
	}
	return files
}

// turnOver starts a new epoch, after a write of ours that may have changed any
// graph in the database. The caller has the keeper's mutex.
func (db *database) turnOver() {
	if db.custody.Epoch != "" {
		db.custody.Epoch = rand.Text()
	}
	for _, g := range db.k.graphs {
		if g.db == db {
			g.doubt = true
			watch.Nudge(g.checkDue)
		}
	}
}

// outwaitOrphan keeps the turn while the server of a keeper that was killed
// closes the database. The caller has taken it.
func (db *database) outwaitOrphan() {
	defer db.turn.unlock()
	ctx, cancel := context.WithTimeout(db.k.ctx, lastWord)
	defer cancel()
	for db.Use() != (cgc.Use{}) {
		if pause(ctx, redialEvery) != nil {
			return
		}
	}
}
