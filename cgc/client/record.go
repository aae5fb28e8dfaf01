package client

import (
	"path/filepath"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// Record is what readers are told about a workspace.
type Record struct {
	Gate   cgc.Gate `json:"gate"`
	Target Target   `json:"site"`
	// Keeper wrote the record for an agent, and keeps it true.
	Keeper proc.ID `json:"keeper,omitzero"`
}

// RecordPath is the file that is replaced whenever the gate of root changes.
func RecordPath(root string) string { return store.Path("graph", store.Key(root), "gate.json") }

// ReadRecord reads the record of root. Without one, the state is unknown.
func ReadRecord(root string) Record {
	rec, err := store.Load[Record](RecordPath(root))
	if err != nil {
		rec.Gate = cgc.Gate{Root: root, State: cgc.Unknown, Drift: []cgc.FileDrift{}}
	}
	return rec
}

// Recorded is the gate as last written, for the price of one file read.
func Recorded(root string) cgc.Gate { return ReadRecord(root).gate() }

// ForCaller is Recorded as it holds for the calling agent, which may lack the cgc that others in
// its workspace have.
func ForCaller(root string) cgc.Gate {
	rec := ReadRecord(root)
	if rec.Target.Program != "" && !Installed() {
		return cgc.ErrNotInstalled.Gate(root)
	}
	return rec.gate()
}

func (rec Record) gate() cgc.Gate {
	rec.Gate.Watched = rec.Keeper.Alive() || rec.Keeper.Unseen() && keeperListens()
	return rec.Gate
}

func keeperListens() bool {
	conn, err := dial()
	return err == nil && conn.close() == nil
}

// ToolsDir holds the list of tools of each cgc whose server has run.
func ToolsDir() string { return store.Path("graph", "tools") }

// ToolsPath is the list of tools of a target's cgc.
func ToolsPath(t Target) string {
	return filepath.Join(ToolsDir(), store.Key(t.Build())+".json")
}
