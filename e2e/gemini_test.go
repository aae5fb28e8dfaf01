//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

func TestGeminiGetsTheCardAndTellsWhatNoHookDoes(t *testing.T) {
	t.Parallel()
	r, d := graphRig(t, "locking"), rig.Gemini
	r.Timeout = 2 * time.Minute
	d.Add(r)
	installHost(r, d)
	agent := r.Terminal()
	d.Start(agent, d.Name)
	ask := func(prompt string, replies ...rig.Reply) {
		r.Model.On(prompt, replies...)
		d.Enter(agent, prompt)
	}
	ended := func(prompt, outcome string) {
		r.Reports(rig.Fields{"session.prompt": prompt, "session.phase": "idle", "session.outcome": outcome})
	}

	t.Log("A refused permission, before there is a graph.")
	ask("say hello", rig.Say("Hello."))
	ended("say hello", "done")
	ask("leave a mark", d.Guarded("touch mark"))
	r.Reports(rig.Fields{"session.phase": "waiting", "session.reason": "allow run_shell_command: touch mark"})
	agent.Shows("Allow once")
	agent.Press("Escape")
	ended("leave a mark", "interrupted")
	wantCards(t, r, 0, "say hello", "leave a mark")
	first := r.Status().Get("session.id").Str

	t.Log("/cgc is answered with no request, and is no prompt.")
	r.Run("agent-hud", "cgc", "index")
	d.Enter(agent, "/cgc status")
	agent.Shows("blocked", "clean")
	r.Reports(rig.Fields{"session.prompts": 2})

	t.Log("Each request now has the card: a subagent's, and those after a compression in mid-turn.")
	allowed := r.Latch()
	r.Model.On("mark it for me", d.Guarded(allowed.Command()), rig.Call("complete_task", rig.Input{"result": rig.Input{"response": "Marked."}}))
	ask("send a subagent", rig.Call("invoke_agent", rig.Input{"agent_name": "generalist", "prompt": "mark it for me"}).Using(rig.Usage{Input: 900_000, Output: 50}))
	r.Reports(rig.Fields{"session.phase": "waiting", "session.agents.#.type": []string{"generalist"}})
	d.Allow(agent)
	r.Reports(rig.Fields{"session.phase": "active"}) // No file says that the command was allowed.
	agent.Beside().Shows("working")
	allowed.Open()
	ended("send a subagent", "done")
	r.Reports(rig.Fields{"session.compactions": 1, "session.prompts": 3, "guidance.state": "delivered"})
	for _, q := range r.Model.Requests()[2:] {
		if n := q.Count(card()); n != 1 && (q.Kind == rig.Turn || q.Kind == rig.Subagent) {
			t.Errorf("%s has %d cards", q, n)
		}
	}

	t.Log("An API error, in a new session.")
	d.Enter(agent, d.NewSession)
	r.Reports(rig.Fields{"session.phase": "ended"}, "--session", first)
	ask("fail now", rig.BadRequest("No such model"))
	ended("fail now", "failed")
	r.Reports(rig.Fields{"session.error": "No such model"})
	second := r.Status().Get("session.id").Str

	t.Log("/resume shows at the next prompt.")
	agent.Type("/resume")
	agent.Shows("> /resume")
	r.Eventually("the first session to be picked", func() bool {
		agent.Press("Enter")
		return strings.Contains(agent.Screen(), "<state_snapshot>")
	})
	ask("back again", rig.Say("Welcome back."))
	r.Reports(rig.Fields{"session.id": first, "session.reply": "Welcome back.", "session.prompts": 4})
	r.Reports(rig.Fields{"session.phase": "ended"}, "--session", second)
	wantCards(t, r, 1, "fail now", "back again")
}
