//go:build e2e

package e2e

import (
	"testing"

	"agent-hud/e2e/rig"
	"agent-hud/guidance"
)

// OpenCode is installed and also started through `run`, so it loads two copies of the plugin.
func TestOpenCodeHasOneCardInEveryKindOfRequest(t *testing.T) {
	t.Parallel()
	r, d := graphRig(t, "locking"), rig.OpenCode
	d.Add(r)
	r.Run("agent-hud", "cgc", "index")
	installHost(r, d)
	// Only `run` can keep OpenCode from waiting for npm in a project's own config directory.
	r.Write(".opencode/opencode.json", "{}")

	script(r, "list the variables", d.Shell("env | grep -c -e npm_config_fetch -e START_ONLY | sed 's/$/ left over/'"), rig.Say("Listed."))
	scout := rig.Call("task", rig.Input{"description": "Look around", "prompt": "list the variables", "subagent_type": "general"})
	r.Model.On("send a scout", scout, d.Shell("ls").Using(rig.Usage{Input: 195_000, Output: 10}))
	r.Run("agent-hud", append([]string{"run", d.Name}, d.Headless("send a scout", "")...)...)

	kinds := map[rig.Kind]bool{}
	for _, q := range r.Model.Requests() {
		if kinds[q.Kind] = true; q.Count(guidance.Card) != 1 {
			t.Errorf("%s has %d cards", q, q.Count(guidance.Card))
		}
	}
	if !kinds[rig.Subagent] || !kinds[rig.Summary] {
		t.Errorf("the kinds of request were %v", kinds)
	}
	if scouted := r.Model.RequestsFor("list the variables"); len(scouted) != 2 || scouted[1].Count("0 left over") != 1 {
		t.Errorf("the agent's commands have the variables of its start: %v", scouted)
	}
	r.Reports(rig.Fields{
		"session.prompts": 1, "session.compactions": 1, "session.outcome": "done", "session.context.window": 200_000,
		"session.agents.#.[type,status]": [][]string{{"general", "done"}},
	}, "--session", hudJSON(r, "history").Get("0.id").Str)
}
