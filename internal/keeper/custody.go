package keeper

import (
	"agent-hud/cgc"
	"agent-hud/internal/store"
)

// custody tells our own writes to a database's files from anyone else's. Any
// cgc rewrites them, even for a query, and that must not pass for news.
type custody struct {
	// Epoch names a stretch of time in which only our cgcs have opened it.
	Epoch string `json:"epoch"`
	// Left is the revision at which the last of them closed it.
	Left string `json:"left"`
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
