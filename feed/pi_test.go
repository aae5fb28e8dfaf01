package feed_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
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

// The recordings are of the real pi, 1.11.0 and 0.85.1, with a scripted model.
func TestPiRecordingsReplayToPisOwnFigures(t *testing.T) {
	dirs := must(filepath.Glob(filepath.Join(recordings("pi"), "*")))
	equal(t, "recordings", len(dirs), 6)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			isolate(t)
			var want struct {
				SpentCost    float64
				Compactions  []any
				FilesChanged []string
				FailedTools  []string
				Sessions     []struct {
					File    string
					PiStats struct {
						SessionID string
						ToolCalls int
						Cost      float64
						Tokens    struct{ Input, Output, CacheRead, CacheWrite int }
					}
				}
			}
			check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "expected.json"))), &want))
			var spent float64
			for _, s := range want.Sessions {
				got := resumePi(s.PiStats.SessionID, filepath.Join(dir, s.File))
				usage, usd := got.Usage, *got.Cost.USD
				if spent += usd; got.Inherited != nil {
					usage, usd = usage.Plus(got.Inherited.Usage), usd+*got.Inherited.Cost.USD
				}
				equal(t, "usage", usage, session.Usage(s.PiStats.Tokens))
				equal(t, "cost", math.Round(usd*1e8), math.Round(s.PiStats.Cost*1e8))
				equal(t, "calls", got.Tools.Total(), s.PiStats.ToolCalls)
				equal(t, "failed", got.Tools.Failed, len(want.FailedTools))
				equal(t, "files", len(got.Files), len(want.FilesChanged))
				equal(t, "compactions", got.Compactions, len(want.Compactions))
			}
			equal(t, "spent in all", math.Round(spent*1e8), math.Round(want.SpentCost*1e8))
		})
	}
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
