package gemini

import (
	"encoding/json"
	"fmt"
	"testing"

	"agent-hud/host/hosttest"
	"agent-hud/session"
)

// The recordings are of the real Gemini CLI 0.72.0, and the expected tokens are those that its scripted model sent.
// Basic is headless: edits, failures, a plan and a fork. Lifecycle is in a terminal: a subagent,
// a refused permission, two interrupts, a compression, /clear and a resume.
func TestConformance(t *testing.T) {
	hosttest.Suite{
		Host: Host{}, Recordings: hosttest.Load(t, "testdata"), Compare: compare,
		Setup: func(t *testing.T, _ string) { t.Setenv(homeEnv, "") },
	}.Run(t)
}

// facts is what expected.json has of each session, by the start of its id.
type facts struct {
	Usage                                          session.Usage
	Context, Inherited, Compactions, Calls, Failed int
	Reply                                          string
	Turns                                          []session.Outcome
	Files, Todos, Agents                           []string
}

func compare(t *testing.T, r hosttest.Recording, sessions map[string]session.Summary) {
	var want map[string]facts
	if err := json.Unmarshal(r.Expected, &want); err != nil {
		t.Fatal(err)
	}
	got := map[string]facts{}
	for id, s := range sessions {
		f := facts{Usage: s.Usage, Compactions: s.Compactions, Calls: s.Tools.Total(), Failed: s.Tools.Failed, Reply: s.Reply}
		if s.Context.Tokens != nil {
			f.Context = *s.Context.Tokens
		}
		if s.Inherited != nil {
			f.Inherited = s.Inherited.Usage.Total()
		}
		for _, turn := range s.Turns {
			f.Turns = append(f.Turns, turn.Outcome)
		}
		for _, file := range s.Files {
			f.Files = append(f.Files, fmt.Sprintf("%s +%d -%d", file.Path, file.Added, file.Removed))
		}
		for _, todo := range s.Todos {
			f.Todos = append(f.Todos, fmt.Sprintf("%s: %s", todo.Text, todo.Status))
		}
		for _, agent := range s.Agents {
			f.Agents = append(f.Agents, fmt.Sprintf("%s, %s: %s", agent.Type, agent.Task, agent.Status))
		}
		got[id[:shortID]] = f
		hosttest.Equal(t, "phase", s.Phase, session.Ended)
		hosttest.Equal(t, "prompts", s.Prompts, len(s.Turns))
		hosttest.Equal(t, "the cost's source", s.Cost.Source, session.Computed) // It is shown as an estimate.
	}
	hosttest.Equal(t, "sessions", got, want)
}
