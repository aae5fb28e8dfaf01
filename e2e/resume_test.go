//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// Each agent's command must lead back to its session from a shell that is set to another account.
func TestHistoryResumesTheRealAgents(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	r.Run("cp", "-r", r.PiFile(""), r.Home+"/pi at work")
	accounts := map[string]struct{ agent, variable string }{
		"usual claude": {"claude", "UNUSED=1"},
		"other claude": {"claude", "CLAUDE_CONFIG_DIR=" + r.Home + "/claude at work"},
		"usual pi":     {"pi", "UNUSED=1"},
		"other pi":     {"pi", "PI_CODING_AGENT_DIR=" + r.Home + "/pi at work"},
		"flat pi":      {"pi", "PI_CODING_AGENT_SESSION_DIR=" + r.Home + "/flat"},
	}
	var variables []string
	for prompt, account := range accounts {
		r.Model.On(prompt, rig.Say("Begun."))
		r.Run("env", account.variable, account.agent, "-p", prompt)
		variables = append(variables, account.variable)
	}
	inShell := func(line string) string { return r.Run("env", append(variables, "sh", "-c", line)...) }
	before := gjson.Parse(inShell("agent-hud history --json")).Array()
	for _, past := range before {
		r.Model.On("go on", rig.Say("Resumed."))
		inShell(past.Get("resume").Str + " -p 'go on'")
	}
	after := gjson.Parse(inShell("agent-hud history --json"))
	if len(before) != len(accounts) || len(after.Array()) != len(accounts) {
		t.Fatalf("want %d sessions, got %s and then %s", len(accounts), before, after)
	}
	for _, past := range before {
		name := past.Get("name").Str
		if ended := after.Get(`#(id=="` + past.Get("id").Str + `").ended`); !ended.Time().After(past.Get("ended").Time()) {
			t.Errorf("%s: %s did not add to the session", name, past.Get("resume"))
		}
		if !strings.HasSuffix(name, past.Get("host").Str) || past.Get("cwd").Str != r.Workspace {
			t.Errorf("wrong name, host or directory in %s", past)
		}
	}
}
