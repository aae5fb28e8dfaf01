//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func wantTurns(t *testing.T, r *rig.Rig, want string) {
	t.Helper()
	if got := gjson.Get(r.Run("agent-hud", "report", "--json"), "turns.#.[n,prompt,outcome,calls]").Raw; got != "["+want+"]" {
		t.Errorf("turns = %s, want [%s]", got, want)
	}
}

func TestABackgroundCommandRunsUntilItFails(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude, server := r.Claude("--allowedTools Bash"), r.Latch()
	hud := claude.Beside()
	claude.Ask("serve", rig.Call("Bash", rig.Input{"command": server.Command() + "; exit 3", "description": "Dev server", "run_in_background": true}))
	hud.Shows("idle", "▸ job", "Dev server")
	hud.Lacks("✓ Bash")
	r.Reports(rig.Fields{"session.phase": "idle", "session.outcome": "done", "session.jobs.#.status": []string{"running"}})

	server.Open()
	hud.Shows("× job")
	r.Reports(rig.Fields{"session.jobs.#.status": []string{"failed"}, "session.reply": "OK", "session.prompts": 1, "session.prompt": "serve", "session.agents.#": 0})
	r.Eventually("the woken turn to end", func() bool {
		return gjson.Get(r.Run("agent-hud", "report", "--json"), "turns.1.outcome").Str != ""
	})
	wantTurns(t, r, `[1,"serve","done",1],[2,null,"done",0]`)
}

func TestARateLimitAndADeathAreFailures(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("CLAUDE_CODE_MAX_RETRIES", "0")
	claude := r.Claude("--allowedTools Bash")
	hud, id := claude.Beside(), claude.SessionID()
	claude.Begin("too much", rig.RateLimit())
	hud.Shows("idle · failed", "429 rate limit")
	r.Reports(rig.Fields{"session.outcome": "failed", "session.error": "429 rate limit"})

	claude.Begin("again", rig.Say("It is split. Keep the **v1** routes?\n\n1. Yes\n2. No"))
	r.Reports(rig.Fields{"session.outcome": "asked", "session.error": nil, "session.reply": "Keep the v1 routes?"})

	claude.Begin("slow", rig.Bash(r.Latch().Command()))
	hud.Shows("▸ Bash")
	r.Kill(claude.PID)
	hud.Shows("ended · failed", "died in mid-turn")
	r.Reports(rig.Fields{"session.phase": "ended", "session.outcome": "failed"}, "--session", id)
}

func TestAStopHookThatBlocksIsNoEnd(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	verdict, secondTry := r.Latch(), r.Latch()
	r.Script("check", "grep -q '\"stop_hook_active\":true' && exit 0\n"+verdict.Command()+"\necho 'Run the tests.' >&2\nexit 2")
	r.Write(filepath.Join(r.Home, ".claude/settings.json"), `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"check"}]}]}}`)
	claude := r.Claude()
	working := rig.Fields{"session.phase": "active", "session.outcome": nil}
	claude.Begin("fix it", rig.Say("Fixed."), rig.Say("Tested.").After(secondTry))
	journal := filepath.Join(r.State, "sessions", claude.SessionID(), "journal")
	r.Eventually("our own Stop hook", func() bool { _, err := r.Try("grep", "-q", "turn-ended", journal); return err == nil })
	r.Reports(working)

	verdict.Open()
	r.Eventually("the model to be asked again", func() bool { return len(r.Model.RequestsFor("fix it")) == 2 })
	r.Reports(working)
	claude.Beside().Shows("working")

	secondTry.Open()
	claude.Beside().Shows("idle")
	r.Reports(rig.Fields{"session.phase": "idle", "session.outcome": "done", "session.reply": "Tested.", "session.prompts": 1})
	wantTurns(t, r, `[1,"fix it","done",0]`)
}

func TestHowPisTurnsEnd(t *testing.T) {
	onEachPi(t, rig.New, func(_ *testing.T, r *rig.Rig, _ bool) {
		r.Write(filepath.Join(r.Home, "nudge.ts"), `export default (pi) => pi.registerCommand("nudge", {handler: async () => pi.sendUserMessage("carry on")});`)
		r.Write(r.PiFile("settings.json"), `{"defaultProvider":"mock","defaultModel":"mock-1","retry":{"enabled":false}}`)
		pi := r.Terminal().Pi("agent-hud run pi -e ~/nudge.ts")
		r.Model.On("carry on", rig.Say("Which one?"))
		pi.Ask("fix it")
		r.Reports(rig.Fields{"session.outcome": "done", "session.reply": "Done: fix it"})
		pi.Enter("/nudge")
		r.Reports(rig.Fields{"session.outcome": "asked", "session.reply": "Which one?", "session.prompts": 1, "session.prompt": "fix it"})
		r.Model.On("too much", rig.RateLimit())
		pi.Enter("too much")
		r.Reports(rig.Fields{"session.outcome": "failed", "session.error": "429 Too many requests"})
		wantTurns(t, r, `[1,"fix it","done",0],[2,null,"asked",0],[3,"too much","failed",0]`)
	})
}

func TestHowPisTurnsEndWithNoHooks(t *testing.T) {
	onEachPi(t, rig.New, func(t *testing.T, r *rig.Rig, _ bool) {
		r.Write(r.PiFile("settings.json"), `{"defaultProvider":"mock","defaultModel":"mock-1","retry":{"enabled":false}}`)
		pi := r.PiRPC("pi")
		abort := func(prompt, event string, reply rig.Reply) {
			r.Model.On(prompt, reply)
			from := len(pi.Lines())
			pi.Do("prompt", rig.Input{"message": prompt})
			r.Eventually("the request", func() bool { return len(r.Model.RequestsFor(prompt)) > 0 })
			pi.Await(from, "type", event)
			pi.Do("abort", nil)
			pi.Await(from, "type", "agent_settled")
		}
		pi.Ask("too much", rig.PiShell("true"), rig.RateLimit())
		abort("slow tool", "tool_execution_start", rig.PiShell(r.Latch().Command()))
		abort("slow reply", "agent_start", rig.Say("Never seen.").After(r.Latch()))
		pi.Ask("fine")
		pi.Ask("too much again", rig.RateLimit())
		session := pi.Do("get_state", nil).Get("sessionFile").Str
		pi.Quit()
		want := `["too much","failed"],["slow tool","interrupted"],["slow reply","interrupted"],["fine","done"],["too much again","failed"]`
		check := func() {
			t.Helper()
			if got := hudJSON(r, "report", "too much").Get("turns.#.[prompt,outcome]|@ugly").Raw; got != "["+want+"]" {
				t.Errorf("turns = %s, want %s", got, want)
			}
		}
		check()

		t.Log("The same once the session goes on with hooks.")
		r.Model.On("hooked", rig.Say("Done."))
		r.Run("agent-hud", "run", "pi", "--session", session, "-p", "hooked")
		want += `,["hooked","done"]`
		check()
	})
}

func TestAPromptTypedDuringATurnStartsNone(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude, reply := r.Claude("--allowedTools Bash"), r.Latch()
	claude.Begin("fix it", rig.Bash("true").After(reply))
	// The first request is still open, so the turn has made no call yet.
	r.Eventually("the turn to be a second old", func() bool { return time.Since(r.Status().Get("session.since").Time()) > time.Second })
	claude.Enter("and test it")
	reply.Open()
	r.Reports(rig.Fields{"session.outcome": "done", "session.prompts": 2})
	wantTurns(t, r, `[1,"fix it","done",1]`)
}
