package opencode

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"agent-hud/host"
	"agent-hud/host/hosttest"
	"agent-hud/internal/registry"
	_ "agent-hud/internal/sqlite/engine"
	"agent-hud/session"
	"agent-hud/session/price"
)

// schema has the columns that we read, and no others.
const schema = `PRAGMA journal_mode = wal; PRAGMA synchronous = off;
	CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id, directory, title, time_created integer, time_updated integer);
	CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id, time_created integer, time_updated integer, data);
	CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id, data);`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func createStore(t *testing.T, path string) *sqlite3.Conn {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sqlite3.Open(path)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	must(t, db.Exec(schema))
	return db
}

// storeInDir finds the store in the session's directory, where the suite has it written.
type storeInDir struct{ Host }

func (h storeInDir) NewSource(rec registry.Record, prices *price.Table) host.Source {
	rec.Transcript = filepath.Join(rec.Dir, "opencode.db")
	return h.Host.NewSource(rec, prices)
}

func (h storeInDir) NewHistorySource(rec registry.Record, prices *price.Table) host.Source {
	rec.Transcript = filepath.Join(rec.Dir, "opencode.db")
	return h.Host.NewHistorySource(rec, prices)
}

// The recordings are of the real OpenCode 1.19.5 with a scripted model: what the plugin sent, and the rows
// of the store. The expected tokens are those that the model reported, and the costs are OpenCode's.
func TestConformance(t *testing.T) {
	recordings := hosttest.Load(t, "testdata")
	hosttest.Equal(t, "recordings", len(recordings), 2)
	for i, r := range recordings {
		rows, err := os.ReadFile(filepath.Join("testdata", r.Name, "store.sql"))
		must(t, err)
		recordings[i].WriteRecords = func(t *testing.T, dir string, pause func()) { writeRows(t, dir, string(rows), pause) }
	}
	hosttest.Suite{Host: storeInDir{}, Recordings: recordings, Compare: compare, Stream: true, Setup: clearEnv}.Run(t)
}

func clearEnv(t *testing.T, _ string) {
	for _, name := range []string{storeEnv, configFileEnv, configDirEnv, inlineConfigEnv} {
		t.Setenv(name, "")
	}
}

// writeRows writes as OpenCode does: a message, then its parts, and only then its completion and usage.
func writeRows(t *testing.T, dir, rows string, pause func()) {
	db := createStore(t, filepath.Join(dir, "opencode.db"))
	completion := ""
	for row := range strings.Lines(rows + "-- the end") {
		if !strings.HasPrefix(row, "INSERT INTO part") {
			must(t, db.Exec(completion))
			completion = ""
			pause()
		}
		if strings.HasPrefix(row, "INSERT INTO message") {
			completion = strings.Replace(row, "INSERT", "REPLACE", 1)
			row += `UPDATE message SET data = json_remove(data, '$.time.completed', '$.tokens', '$.finish') WHERE rowid = last_insert_rowid()`
		}
		must(t, db.Exec(row))
		pause()
	}
	must(t, db.Close())
}

// figures is what expected.json has for each session.
type figures struct {
	Usage, Inherited                                    session.Usage
	USD                                                 float64
	Prompt, Reply                                       string
	Context, Prompts, Calls, Failed, Todos, Compactions int
	Files, Agents                                       []string
}

func compare(t *testing.T, r hosttest.Recording, sessions map[string]session.Summary) {
	var want map[string]figures
	must(t, json.Unmarshal(r.Expected, &want))
	hosttest.Equal(t, "sessions", len(sessions), len(want))
	for id, s := range sessions {
		got := figures{
			Usage: s.Usage, USD: math.Round(*s.Cost.USD*1e8) / 1e8, Prompt: s.Prompt, Reply: s.Reply, Context: *s.Context.Tokens,
			Prompts: s.Prompts, Calls: s.Tools.Total(), Failed: s.Tools.Failed, Todos: len(s.Todos), Compactions: s.Compactions,
		}
		if s.Inherited != nil {
			got.Inherited = s.Inherited.Usage
		}
		for _, file := range s.Files {
			got.Files = append(got.Files, fmt.Sprintf("%s +%d -%d", filepath.Base(file.Path), file.Added, file.Removed))
		}
		slices.Sort(got.Files)
		for _, agent := range s.Agents {
			got.Agents = append(got.Agents, fmt.Sprintf("%s: %s, %s", agent.Type, agent.Task, agent.Status))
		}
		hosttest.Equal(t, id, got, want[id])
		hosttest.Equal(t, "the source of a cost that lacks the title's request", s.Cost.Source, session.Computed)
		hosttest.Equal(t, "phase", s.Phase, session.Ended)
	}
}
