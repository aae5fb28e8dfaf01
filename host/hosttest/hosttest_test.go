package hosttest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/host"
	"agent-hud/host/hosttest"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// tableHost has only the core methods. It keeps all sessions in one table whose
// rows are updated in place, as in a database, and leaves prompts out of it.
type tableHost struct{}

func (tableHost) Name() string { return "table" }

func (h tableHost) Launch(args []string, _ config.Config) (host.Launch, error) {
	return host.Launch{Command: append([]string{h.Name()}, args...), Interactive: !slices.Contains(args, "--help")}, nil
}

func (h tableHost) DecodeHook(in io.Reader, _ io.Writer, now func() time.Time, handle func(host.Message)) error {
	var p struct{ Session, Table, Prompt string }
	if err := json.NewDecoder(in).Decode(&p); err != nil || p.Session == "" {
		return err
	}
	prompt := host.WithOrigin(session.Event{Kind: session.Prompted, Text: p.Prompt}, session.Event{At: now(), Session: p.Session})
	handle(host.Message{
		Session: p.Session, Transcript: p.Table, Trigger: host.Prompt, Events: []session.Event{prompt},
		Identify: func() (registry.Record, error) { return registry.Record{ID: p.Session, Host: h.Name()}, nil },
	})
	return nil
}

func (tableHost) NewSource(rec registry.Record, _ *price.Table) host.Source {
	return &tableSource{rec, map[string]int{}}
}

type tableSource struct {
	rec     registry.Record
	outputs map[string]int // as last read, by row
}

func (s *tableSource) Progress() any { return &s.outputs }

func (s *tableSource) Paths() []string { return []string{s.rec.Transcript} }

func (s *tableSource) Read(emit func(session.Event)) (more bool, err error) {
	for id, row := range host.ReadJSON(s.rec.Transcript).Get(s.rec.ID).Map() {
		output := int(row.Get("output").Int())
		if output == s.outputs[id] {
			continue
		}
		s.outputs[id] = output
		reply := session.Event{Kind: session.Replied, ID: id, Usage: session.Usage{Output: output}}
		emit(host.WithOrigin(reply, session.Event{At: time.Unix(row.Get("at").Int(), 0), Session: s.rec.ID, FromTranscript: true}))
	}
	return false, nil
}

func TestAHostWithOnlyTheCoreAndADatabaseConforms(t *testing.T) {
	recording := hosttest.Recording{
		Name: "two sessions",
		WriteRecords: func(t *testing.T, dir string, pause func()) {
			for _, output := range []int{1, 20, 300} {
				table := fmt.Appendf(nil, `{"a":{"r1":{"at":3,"output":%d}},"b":{"r2":{"at":4,"output":7}}}`, output)
				if err := os.WriteFile(filepath.Join(dir, "table"), table, 0o600); err != nil {
					t.Fatal(err)
				}
				pause()
			}
		},
	}
	for id := range strings.FieldsSeq("a b") {
		text := `{"session":"` + id + `","table":"$DIR/table","prompt":"Fix the totals"}`
		recording.Hooks = append(recording.Hooks, hosttest.Payload{At: time.Unix(1, 0), Text: text})
	}
	hosttest.Suite{
		Host: tableHost{}, Recordings: []hosttest.Recording{recording}, NeedsHooks: true,
		Compare: func(t *testing.T, _ hosttest.Recording, got map[string]session.Summary) {
			hosttest.Equal(t, "output", []int{got["a"].Usage.Output, got["b"].Usage.Output}, []int{300, 7})
			hosttest.Equal(t, "prompts", []int{got["a"].Prompts, got["b"].Prompts}, []int{1, 1})
		},
	}.Run(t)
}
