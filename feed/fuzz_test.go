package feed_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// FuzzDecoders gives the same text to each host as a payload, a status line and a transcript.
func FuzzDecoders(f *testing.F) {
	seedFromRecordings(f)
	f.Add(`{"session":"s","type":"tool_execution_start","call":{"id":"\u001b[2J","name":"bash","arguments":{"command":"\u001b]0;x\u0007"}}}`)
	transcript, prices := filepath.Join(isolate(f), "transcript"), price.Load()

	f.Fuzz(func(t *testing.T, text string) {
		var state session.State
		take := func(e session.Event) {
			record, err := e.Record()
			if err != nil || bytes.Contains(record, []byte(`\u001b`)) {
				t.Fatalf("%s: %v", record, err)
			}
			state.Apply(e)
		}
		check(t, os.WriteFile(transcript, []byte(text+"\n"+text+"\n"), 0o600))
		for _, h := range all.Hosts() {
			for _, before := range []string{"", `{"type":"session_start","session":"s"}` + "\n"} {
				if strings.Contains(text, `"call"`) && !strings.Contains(text, "tool_execution") {
					continue // That would use a tool.
				}
				_ = h.DecodeHook(strings.NewReader(before+text+"\n"), io.Discard, time.Now, func(m host.Message) {
					for _, e := range m.Events {
						take(e)
					}
				})
			}
			_, _ = h.NewSource(registry.Record{ID: "s", Transcript: transcript}, prices).Read(take)
		}
		if e, err := all.WithStatusLine().DecodeStatusLine([]byte(text), time.Now()); err == nil {
			take(e)
		}
		if _, err := json.Marshal(state.Summary()); err != nil {
			t.Fatal(err)
		}
	})
}

func seedFromRecordings(f *testing.F) {
	for _, pattern := range []string{"claude/testdata/todos/*.jsonl", "claude/testdata/subagents/*.jsonl", "pi/testdata/basic/session.jsonl"} {
		for _, path := range must(filepath.Glob(filepath.Join("../host", pattern))) {
			for _, line := range lines(path) {
				if _, payload, isHook := strings.Cut(line, `"payload":`); isHook {
					line = payload[:len(payload)-1]
				}
				f.Add(line)
			}
		}
	}
}
