//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestCodexWithoutAnInstallationAndUnderItsDaemon(t *testing.T) {
	t.Parallel()
	r, d := rig.New(t), rig.Codex
	d.Add(r)

	t.Log("`run` asks for one review, which holds for later starts.")
	first := r.Terminal()
	first.Run("agent-hud run codex")
	first.TrustCodexHooks()
	out := r.Run("agent-hud", append([]string{"run", "codex"}, d.Headless(script(r, "no screen", d.Shell("ls"), rig.Say("Listed.")), "")...)...)
	wantText(t, out, "Listed.")
	r.Reports(rig.Fields{"session.phase": "ended", "session.prompts": 1, "session.reply": "Listed."})

	t.Log("Two terminals that share the daemon are two agents, and neither is given the other's pane.")
	wantText(t, r.Run("agent-hud", "install", "codex"), "until you review it")
	settings := r.Home + "/.codex/config.toml"
	r.Write(settings, strings.Replace(r.Read(settings), "daemon_auto_start = false", "", 1))
	second := r.Terminal()
	second.Run("codex")
	second.TrustCodexHooks()
	if out := r.Run("agent-hud", "install", "codex"); strings.Contains(out, "review") {
		t.Errorf("after the review, install says:\n%s", out)
	}
	third := r.Terminal()
	d.Start(third, "codex")
	for prompt, agent := range map[string]*rig.Pane{"one": second, "the other": third} {
		d.Enter(agent, script(r, "I am "+prompt, rig.Say("You are "+prompt)))
		agent.Shows("does not say which terminal")
	}
	r.Eventually("both to be done", func() bool { return len(hudJSON(r, "sessions").Get(`#(attention=="done")#`).Array()) == 2 })
	if panes := r.Panes(); len(panes) != 3 {
		t.Errorf("%d panes, want the 3 terminals", len(panes))
	}
}
