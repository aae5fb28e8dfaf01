package keeper

import (
	"context"
	"crypto/rand"

	"agent-hud/cgc/project"

	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

func (db *database) saveCustody() {
	store.Log("keeper", store.Save(db.TrackerPath(), db.custody))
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
	for db.Use() != (project.Use{}) {
		if pause(ctx, redialEvery) != nil {
			return
		}
	}
}
