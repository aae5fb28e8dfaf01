// Package registry records which sessions exist, and which session each running agent is on.
package registry

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-hud/internal/parallel"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// Record says which agent process runs a session, and where.
type Record struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	// Dir is where the agent started or was moved to, and Root its workspace.
	Dir        string  `json:"dir"`
	Root       string  `json:"root"`
	Transcript string  `json:"transcript"`
	Process    proc.ID `json:"process"`
	// Origin is the transcript that a fork was made from, if that is known.
	Origin string `json:"origin,omitempty"`
	// Attended is false for a headless agent.
	Attended bool   `json:"attended"`
	Terminal PaneID `json:"terminal,omitzero"`
	// Env holds the agent's variables that are needed to find and read the host's files.
	Env   map[string]string `json:"env,omitempty"`
	Since time.Time         `json:"since"`

	// Found is set while the agent is known only from its host's list, and no hook has described it.
	Found bool `json:"found,omitempty"`
	// Spare marks a process that the host started ahead of need, and that no one has used.
	Spare bool `json:"spare,omitempty"`
	// ContinuedIn starts the id of the session in which this one goes on, in another process.
	ContinuedIn string `json:"continued_in,omitempty"`
	// Viewer is the process that this session was continued from. It still shows the session, in Terminal.
	Viewer proc.ID `json:"viewer,omitzero"`
}

// Dir is the directory of a session's files. An id that is not a plain name is
// hashed, so that it cannot be a path.
func Dir(id string) string {
	const safeChars = "abcdefghijklmnopqrstuvwxyz0123456789-_"
	if id == "" || len(id) > 64 || strings.Trim(id, safeChars) != "" {
		id = store.Key(id)
	}
	return store.Path("sessions", id)
}

const (
	recordName  = "session.json"
	journalName = "journal"
)

// Path is the file that holds a session's Record.
func Path(id string) string { return filepath.Join(Dir(id), recordName) }

// LiveDir has a file for each running agent, so that listing them costs the
// same however many sessions have ended.
func LiveDir() string { return store.Path("agents") }

// SummaryDir has a file for each session that some pane is reading.
func SummaryDir() string { return store.Path("summaries") }

// SummaryPath is where a session's reader publishes its summary.
func SummaryPath(id string) string { return filepath.Join(SummaryDir(), filepath.Base(Dir(id))) }

func livePath(agent proc.ID) string { return filepath.Join(LiveDir(), agent.String()+".json") }

// releasedLivePath is where the first release, which knew no namespaces, kept the record of an agent that may still run.
func releasedLivePath(agent proc.ID) string {
	return filepath.Join(LiveDir(), fmt.Sprintf("%d-%d.json", agent.PID, agent.Start))
}

// Load reads a session's Record.
func Load(id string) (Record, error) { return store.Load[Record](Path(id)) }

// Current is the session that an agent is on.
func Current(agent proc.ID) (Record, error) {
	rec, err := store.Load[Record](livePath(agent))
	if errors.Is(err, os.ErrNotExist) {
		return store.Load[Record](releasedLivePath(agent))
	}
	return rec, err
}

// Register records that rec.Process is now on this session.
func Register(rec Record) error {
	defer os.Remove(releasedLivePath(rec.Process))
	return errors.Join(store.Save(Path(rec.ID), rec), store.Save(livePath(rec.Process), rec))
}

// Unregister records that an agent has ended.
func Unregister(agent proc.ID) {
	_ = os.Remove(livePath(agent))
	_ = os.Remove(releasedLivePath(agent))
}

// Running reports that the session's agent still runs. One in another PID namespace cannot be seen, and is taken to
// run until it reports its end or has had no event for proc.Lapse.
func (rec Record) Running() bool {
	if !rec.Process.Unseen() {
		return rec.Process.Alive()
	}
	_, err := Current(rec.Process)
	return err == nil && time.Since(lastEvent(rec.ID)) < proc.Lapse
}

// lastEvent is when a hook last wrote to a session. The directory's time would not do, since readers write there too.
func lastEvent(id string) time.Time { return lastChange(Path(id), filepath.Join(Dir(id), journalName)) }

// Live lists the sessions of running agents, newest first.
func Live() []Record {
	live, _ := Agents()
	return live
}

// Agents is Live, and the sessions of the agents that died in the last hour and have not been seen since.
func Agents() (live, dead []Record) {
	records := list(LiveDir(), "")
	for i, running := range parallel.Map(records, Record.Running) {
		if rec := records[i]; running {
			live = append(live, rec)
		} else if rec.diedLately() {
			dead = append(dead, rec)
		}
	}
	return live, dead
}

// AnyUnseen reports that some agent on record is in another PID namespace, where no wait tells of its fate.
func AnyUnseen() bool {
	entries, _ := os.ReadDir(LiveDir()) // A record's name is its process, so none has to be read.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return proc.Parse(entry.Name()).Unseen() })
}

// All lists every session that is kept, newest first.
func All() []Record { return list(store.Path("sessions"), recordName) }

func list(dir, name string) []Record {
	entries, _ := os.ReadDir(dir)
	// A name with a dot first is that of a record that is still being written.
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") })
	records := slices.DeleteFunc(parallel.Map(entries, func(entry os.DirEntry) Record {
		rec, _ := store.Load[Record](filepath.Join(dir, entry.Name(), name))
		return rec
	}), func(rec Record) bool { return rec.ID == "" })
	slices.SortFunc(records, func(a, b Record) int { return b.Since.Compare(a.Since) })
	return records
}
