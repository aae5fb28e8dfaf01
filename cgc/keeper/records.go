package keeper

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// record is what readers are told about a workspace.
type record struct {
	Gate cgc.Gate `json:"gate"`
	Site site     `json:"site"`
	// Keeper wrote the record for an agent, and keeps it true.
	Keeper proc.ID `json:"keeper,omitzero"`
}

// RecordPath is the file that is replaced whenever the gate of root changes.
func RecordPath(root string) string { return store.Path("graph", store.Key(root), "gate.json") }

func readRecord(root string) record {
	rec, err := store.Load[record](RecordPath(root))
	if err != nil {
		rec.Gate = cgc.Gate{Root: root, State: cgc.Unknown, Drift: []cgc.FileDrift{}}
	}
	return rec
}

// since dates a gate: from before's start if the state is the same, else from now.
func since(gate, before cgc.Gate, now time.Time) cgc.Gate {
	gate.Since = now
	if gate.State == before.State && !before.Since.IsZero() {
		gate.Since = before.Since
	}
	if gate.State != cgc.Clean {
		gate.StaleSince = cmp.Or(before.StaleSince, now)
	}
	return gate
}

// memory is what one keeper leaves the next about a workspace in a database.
type memory struct {
	Index cgc.Index `json:"index"`
	Fault cgc.Fault `json:"fault,omitzero"`
	// Version is what the cgc of this Build said it was.
	Version string `json:"version"`
	Build   string `json:"build"`
	// Manual marks a cgc that can refresh a graph only by emptying it, which is never done unasked.
	Manual bool `json:"manual,omitempty"`
	// Failure is why the last run that failed did.
	Failure string `json:"failure,omitempty"`
}

// voided is the memory of an index that a run has begun to write.
func (m memory) voided() memory {
	m.Index, m.Failure = cgc.Index{Standing: cgc.Incomplete}, ""
	return m
}

func (m memory) evidence() cgc.Evidence {
	return cgc.Evidence{Index: m.Index, Fault: m.Fault, Version: m.Version, Failure: m.Failure}
}

// stem names the files about a workspace in one database, so that a change of
// backend neither borrows nor loses a manifest.
func stem(setup cgc.Setup) string {
	return filepath.Join(filepath.Dir(RecordPath(setup.Root)), databaseKey(setup.Database))
}

func memoryPath(setup cgc.Setup) string   { return stem(setup) + ".json" }
func manifestPath(setup cgc.Setup) string { return stem(setup) + ".manifest" }

// ToolsDir holds the list of tools of each cgc whose server has run.
func ToolsDir() string { return store.Path("graph", "tools") }

func toolsPath(program string) string {
	return filepath.Join(ToolsDir(), store.Key(cgc.Runner{Program: program}.Build())+".json")
}

// recall reads the memory, and the manifest if that vouches for the index.
func recall(setup cgc.Setup) (memory, cgc.Manifest) {
	mem, _ := store.Load[memory](memoryPath(setup))
	if mem.Fault.State == cgc.Busy {
		mem.Fault = cgc.Fault{}
	}
	if mem.Index.Standing != cgc.Verified {
		return mem, cgc.Manifest{}
	}
	raw, _ := os.ReadFile(manifestPath(setup))
	manifest, err := cgc.DecodeManifest(raw)
	if err != nil || !manifest.IndexedAt.Equal(mem.Index.IndexedAt) {
		mem.Index.Standing = cgc.Unverified
	}
	return mem, manifest
}

// A lease asks for a site's graph to be kept while an agent lives.
type lease struct {
	Agent Agent `json:"agent"`
	Site  site  `json:"site"`
}

func leasePath(root string, agent Agent) string {
	return store.Path("graph", "leases", agent.Process.String()+"-"+store.Key(root)+".json")
}

// liveLeases reads the leases by path, and removes those of dead agents.
func liveLeases() map[string]lease {
	dir := store.Path("graph", "leases")
	entries, _ := os.ReadDir(dir)
	leases := map[string]lease{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Name()[0] == '.' {
			continue // still being written
		}
		if l, err := store.Load[lease](path); err == nil && l.Agent.Process.Alive() {
			leases[path] = l
		} else {
			_ = os.Remove(path)
		}
	}
	return leases
}
