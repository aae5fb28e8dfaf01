package feed_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"

	"agent-hud/host/hook"
	"agent-hud/host/pi"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// resumePi tells the hook of a session file, as the extension does.
func resumePi(id, file string) session.Summary {
	start := object{"type": "session_start", "session": id, "file": file, "cwd": "/home/dev/project", "model": "mock-1", "window": 200_000}
	hook.New(pi.Host{}).Run(bytes.NewReader(append(must(json.Marshal(start)), '\n')), new(bytes.Buffer))
	return snapshotOf(id).Session
}

func TestAPiCallThatAForkCopiedIsCountedOnce(t *testing.T) {
	a := newAgent(t)
	call := func(id, at, usd string) string {
		return `{"type":"message","id":"` + id + `","timestamp":"2026-01-01T00:00:0` + at + `Z","message":{"role":"assistant","model":"m","usage":{"input":1,"cost":{"total":` + usd + "}}}}\n"
	}
	a.write("p.jsonl", call("a", "1", "0.10"))
	a.write("p/forks/f.jsonl", `{"type":"session","timestamp":"2026-01-01T00:00:02Z","parentSession":"p.jsonl"}`+"\n"+call("a", "1", "0.10")+call("b", "3", "0.05"))
	a.write("p/subagent-artifacts/r_w_0_transcript.jsonl", call("b", "3", "0.05"))
	equal(t, "parent", *resumePi("p", filepath.Join(a.home, "p.jsonl")).Cost.USD, 0.10)
	equal(t, "fork", *resumePi("f", filepath.Join(a.home, "p/forks/f.jsonl")).Cost.USD, 0.05)
	equal(t, "sessions", len(registry.All()), 2)
}
