package codex

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"agent-hud/host/hosttest"
	"agent-hud/session"
)

// The recordings are of the real Codex 0.177.4 with a scripted model. Its instructions and other long texts are removed.
func TestConformance(t *testing.T) {
	hosttest.Suite{
		Host: Host{}, Recordings: hosttest.Load(t, "testdata/recordings"), Compare: compare,
		Setup: func(t *testing.T, _ string) { t.Setenv(homeEnv, "") },
	}.Run(t)
}

// account is what was done in a session. A recording's expected.json has one for each.
type account struct {
	Name, Reply                                       string
	Outcome                                           session.Outcome
	Requests, Inherited, Prompts, Failed, Compactions int
	Calls                                             map[string]int
	Files, Agents                                     []string
}

// usageOf is what the model reported for so many requests.
func usageOf(n int) session.Usage {
	return session.Usage{Input: 100 * n, Output: 50 * n, CacheRead: 12_000 * n, CacheWrite: 900 * n}
}

func compare(t *testing.T, r hosttest.Recording, sessions map[string]session.Summary) {
	var expected map[string]account
	check(t, json.Unmarshal(r.Expected, &expected))
	hosttest.Equal(t, "sessions", len(sessions), len(expected))
	for id, want := range expected {
		s := sessions[id]
		got := account{
			Name: s.Name, Reply: s.Reply, Outcome: s.Outcome, Requests: s.Usage.Output / 50, Prompts: s.Prompts,
			Failed: s.Tools.Failed, Compactions: s.Compactions, Calls: s.Tools.Calls,
		}
		if s.Inherited != nil {
			got.Inherited = s.Inherited.Usage.Output / 50
		}
		for _, f := range s.Files {
			got.Files = append(got.Files, fmt.Sprintf("%s +%d -%d", f.Path, f.Added, f.Removed))
		}
		slices.Sort(got.Files)
		for _, a := range s.Agents {
			got.Agents = append(got.Agents, fmt.Sprint(a.Type, " ", a.Status))
		}
		hosttest.Equal(t, "the session", got, want)
		hosttest.Equal(t, "usage", s.Usage, usageOf(want.Requests))
		hosttest.Equal(t, "phase", s.Phase, session.Ended)
		hosttest.Equal(t, "context", []*int{s.Context.Tokens, s.Context.Window}, []*int{new(13_000), new(475_000)})
		if len(s.Limits) != 1 || s.Limits[0].Name != "5h" || s.Limits[0].Percent != 41 {
			t.Errorf("the limits are %+v", s.Limits)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
