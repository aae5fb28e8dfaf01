package driver

import (
	"slices"
	"strings"

	"agent-hud/cgc"
	"agent-hud/cgc/project"
)

// diagnose finds the fault in a finished run, if it shows one.
func diagnose(out output, db project.Database) error {
	// cgc goes on in another database and exits 0. That will do if it is a local one and Lite holds no graph.
	if strings.Contains(out.stderr, "FalkorDB Lite was requested but is not functional") &&
		(db.Lite() && !db.Missing() || out.mentions("Now using Neo4j", "Now using Nornic")) {
		if db.DamagedSnapshot() {
			return damaged(db, "It is not a whole FalkorDB snapshot.")
		}
		return cgc.ErrFellBack.WithDetail("cgc turned to another database instead.")
	}
	if out.exit == 0 {
		return nil
	}
	signs := []string{"not a valid Kuzu database file", "not a valid Lbug database file", "Reading past the end of the file", "Corrupted wal file"}
	switch damage := slices.IndexFunc(signs, func(sign string) bool { return out.mentions(sign) }); {
	case out.mentions("Could not set lock on file"):
		return cgc.ErrLocked
	case damage >= 0:
		return damaged(db, "The database says: "+signs[damage]+".")
	case out.mentions("Database Connection Error", "Database Configuration Error", "To continue without Neo4j"):
		return cgc.ErrUnreachable.WithDetail(out.excerpt())
	}
	return cgc.ErrFailed.WithDetail(out.excerpt())
}

// damaged is the fault of a database that cgc cannot read.
func damaged(db project.Database, evidence string) cgc.Fault {
	return cgc.ErrDamaged.WithDetail(evidence + "\ncgc cannot repair it. Move " + db.Actual().Path + " away, then index each of its projects again.")
}
