//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func wantFormat(r *rig.Rig, pane *rig.Pane, format, want string) {
	r.Eventually(format+" to be "+want, func() bool { return pane.Format(format) == want })
}

func TestOnePaneServesTheAgentsOfAWindow(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("upper.txt", "text\n")
	r.Write("lower.txt", "text\n")
	r.Commit()
	upper := r.Claude()
	hud := upper.Beside()
	upper.Ask("one", read(r, "upper.txt"))
	lower := upper.Below().Claude("agent-hud run claude")
	lower.Ask("two", read(r, "lower.txt"))
	hud.Shows("lower.txt")
	wantPanes(t, r, 3)

	r.Tmux("select-pane", "-t", upper.ID)
	hud.Shows("upper.txt")
	lackText(t, hud.Screen(), "New session")

	t.Log("An agent that moves out gets a pane, and gives it up on its return.")
	r.Tmux("break-pane", "-d", "-s", lower.ID)
	second := lower.Beside()
	second.Shows("lower.txt")
	r.Tmux("join-pane", "-f", "-s", lower.ID, "-t", upper.ID)
	second.Closes()
	hud.Shows("lower.txt")

	t.Log("It stays for the other agent, and closes with the last.")
	r.Tmux("select-pane", "-t", upper.ID)
	hud.Shows("upper.txt")
	upper.Exit()
	hud.Shows("lower.txt")
	r.Tmux("kill-pane", "-t", upper.ID)
	lower.Beside().Shows("lower.txt")
	r.Terminal() // keeps the server alive
	r.Tmux("kill-pane", "-t", lower.ID)
	hud.Closes()
	r.Eventually("our hooks to go", func() bool { return !strings.Contains(r.Tmux("show-hooks", "-gw"), "[74]") })
}

func TestPaneKeepsItsSizeAndPlace(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	term := r.Terminal()
	resize := func(columns string) { r.Tmux("resize-window", "-t", term.ID, "-x", columns, "-y", "40") }
	resize("80")
	claude := term.Claude("agent-hud run claude")
	r.Eventually("our pane", func() bool { return len(r.Panes()) == 2 })
	hud := r.Panes()[1]
	hud.Shows("idle")
	const shape = "#{pane_width}x#{pane_height} #{pane_active}"
	wantFormat(r, hud, shape, "80x4 0")
	for _, step := range [][2]string{{"160", "44x40 0"}, {"120", "44x40 0"}, {"100", "40x40 0"}, {"80", "80x4 0"}, {"200", "44x40 0"}} {
		resize(step[0])
		wantFormat(r, hud, shape, step[1])
	}

	t.Log("A dragged width is kept, and a zoom too.")
	claude.Ask("hello")
	r.Tmux("resize-pane", "-t", hud.ID, "-x", "60")
	claude.Ask("hello again")
	r.Tmux("resize-pane", "-Z", "-t", claude.ID)
	resize("160")
	claude.Ask("zoomed")
	wantFormat(r, claude.Pane, "#{window_zoomed_flag}", "1")
	r.Tmux("resize-pane", "-Z", "-t", claude.ID)
	wantFormat(r, hud, shape, "60x40 0")

	t.Log("It follows the agent, but stays where the user puts it.")
	r.Tmux("break-pane", "-s", claude.ID)
	if claude.Beside().ID != hud.ID {
		t.Error("another pane opened")
	}
	wantFormat(r, hud, "#{pane_width} #{pane_active}", "60 0")
	shell := claude.Below()
	claude.Ask("above a shell")
	r.Tmux("join-pane", "-h", "-s", claude.ID, "-t", shell.ID)
	claude.Beside()
	r.Tmux("break-pane", "-d", "-s", hud.ID)
	claude.Ask("apart")
	wantFormat(r, hud, "#{window_panes}", "1")
	wantPanes(t, r, 3)
}

func TestToggleHidesAndShowsThePane(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()
	hud.Shows("idle")
	shell := claude.Below()
	shell.Run("agent-hud toggle; echo status $?")
	shell.Shows("status 0")
	hud.Closes()
	claude.Ask("read it", read(r, "README.md"))
	wantPanes(t, r, 2)

	r.Tmux("run-shell", "-t", shell.ID, "TMUX_PANE=#{pane_id} agent-hud toggle")
	claude.Beside().Shows("README.md")
	wantFormat(r, shell, "#{pane_active}", "1")

	r.Tmux("resize-pane", "-Z", "-t", shell.ID)
	for _, panes := range []string{"2", "3"} {
		r.Tmux("run-shell", "-t", shell.ID, "TMUX_PANE=#{pane_id} agent-hud toggle")
		wantFormat(r, shell, "#{window_panes} #{window_zoomed_flag} #{pane_active}", panes+" 1 1")
	}

	elsewhere := r.Terminal()
	elsewhere.Run("agent-hud toggle")
	elsewhere.Shows("no agent runs in this window")
}
