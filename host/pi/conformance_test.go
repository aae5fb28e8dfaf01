package pi

import (
	"encoding/json"
	"math"
	"testing"

	"agent-hud/host/hosttest"
	"agent-hud/session"
)

// The recordings are of the real pi, 1.11.0 and 0.85.1, with a scripted model. Each
// hooks.jsonl is what the extension sends when given the events recorded in that run.
func TestConformance(t *testing.T) {
	recordings := hosttest.Load(t, "testdata")
	hosttest.Equal(t, "recordings", len(recordings), 6)
	hosttest.Suite{
		Host: Host{}, Recordings: recordings, Compare: compare, Stream: true,
		Setup: func(t *testing.T, _ string) { t.Setenv(agentDirEnv, "") },
	}.Run(t)
}

// expected is a recording's expected.json. PiStats are pi's own figures, which include what a fork inherited.
type expected struct {
	SpentCost    float64
	Compactions  []any
	FilesChanged []string
	FailedTools  []string
	Sessions     []struct {
		PiStats struct {
			SessionID string
			ToolCalls int
			Cost      float64
			Tokens    struct{ Input, Output, CacheRead, CacheWrite int }
		}
	}
}

func compare(t *testing.T, r hosttest.Recording, sessions map[string]session.Summary) {
	var want expected
	if err := json.Unmarshal(r.Expected, &want); err != nil {
		t.Fatal(err)
	}
	var spent float64
	for _, s := range want.Sessions {
		got := sessions[s.PiStats.SessionID]
		usage, usd := got.Usage, *got.Cost.USD
		if spent += usd; got.Inherited != nil {
			usage, usd = usage.Plus(got.Inherited.Usage), usd+*got.Inherited.Cost.USD
		}
		hosttest.Equal(t, "phase", got.Phase, session.Ended)
		hosttest.Equal(t, "usage", usage, session.Usage(s.PiStats.Tokens))
		hosttest.Equal(t, "cost", math.Round(usd*1e8), math.Round(s.PiStats.Cost*1e8))
		hosttest.Equal(t, "calls", got.Tools.Total(), s.PiStats.ToolCalls)
		hosttest.Equal(t, "failed", got.Tools.Failed, len(want.FailedTools))
		hosttest.Equal(t, "files", len(got.Files), len(want.FilesChanged))
		hosttest.Equal(t, "compactions", got.Compactions, len(want.Compactions))
	}
	hosttest.Equal(t, "spent in all", math.Round(spent*1e8), math.Round(want.SpentCost*1e8))
}
