package project

import (
	"path/filepath"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// Saved is what one keeper leaves for the next about a workspace in a database.
type Saved struct {
	Index cgc.Index `json:"index"`
	Fault cgc.Fault `json:"fault,omitzero"`
	// Version is the version that the cgc of this Build reported.
	Version string `json:"version"`
	Build   string `json:"build"`
	// Manual marks a cgc that can sync only by emptying the graph, which is never done unasked.
	Manual bool `json:"manual,omitempty"`
	// Failure is why the last failed run failed.
	Failure string `json:"failure,omitempty"`
}

// Evidence is what the saved state tells the gate of root.
func (s Saved) Evidence(root, backend string, databaseMissing bool) cgc.Evidence {
	return cgc.Evidence{
		Root: root, Backend: backend, DatabaseMissing: databaseMissing,
		Index: s.Index, Fault: s.Fault, Version: s.Version, Failure: s.Failure,
	}
}

// SavedPath is the file that holds Saved. It is named after the database too, so
// that a change of backend neither borrows nor loses an index.
func (s Setup) SavedPath() string { return s.statePath(".json") }

// ManifestPath is the file that holds the manifest.
func (s Setup) ManifestPath() string { return s.statePath(".manifest") }

func (s Setup) statePath(ext string) string {
	return filepath.Join(filepath.Dir(client.RecordPath(s.Root)), s.Database.key()+ext)
}

// Load reads the saved state, and the manifest of a verified index.
func (s Setup) Load() (Saved, cgc.Manifest) {
	saved, _ := store.Load[Saved](s.SavedPath())
	if saved.Fault.State() == cgc.Busy {
		saved.Fault = cgc.Fault{} // A lock is looked up anew.
	}
	if saved.Index.Status != cgc.Verified {
		return saved, cgc.Manifest{}
	}
	raw, _ := regular.Read(s.ManifestPath(), manifestLimit) // One that cannot be read does not decode.
	manifest, err := cgc.DecodeManifest(raw)
	if err != nil || !manifest.IndexedAt.Equal(saved.Index.IndexedAt) {
		saved.Index.Status = cgc.Unverified
	}
	return saved, manifest
}

// WriteTracker tells our own writes to a database's files from anyone else's. Every
// cgc rewrites the files, even for a query, so a new revision alone means nothing.
type WriteTracker struct {
	// Epoch names a period in which only our cgc has opened the database.
	Epoch string `json:"epoch"`
	// ClosedRevision is the revision of the files when our cgc last closed them.
	ClosedRevision string `json:"left"`
	// Open means that our cgc has the database, or had it when its keeper died.
	Open bool `json:"open"`
}

// TrackerPath is the file that holds the database's WriteTracker.
func (d Database) TrackerPath() string { return store.Path("graph", "databases", d.key()+".json") }

// LoadTracker reads the database's WriteTracker, which is zero if there is none.
func (d Database) LoadTracker() WriteTracker {
	tracker, _ := store.Load[WriteTracker](d.TrackerPath())
	return tracker
}

func (d Database) key() string { return store.Key(d.Backend + ":" + d.Path) }
