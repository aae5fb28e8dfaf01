//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestDeletedFIFORecovers(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()
	hud.Shows("idle")

	fifos := r.FIFOs()
	if len(fifos) != 1 {
		t.Fatalf("one session has the FIFOs %v", fifos)
	}
	r.Eventually("the pane to miss it", func() bool {
		_ = os.Remove(fifos[0]) // The status line may make it anew.
		return strings.Contains(hud.Screen(), "Reconnecting…")
	})

	claude.Ask("read it", read(r, "README.md"))
	hud.Shows("idle", "README.md")
	hud.Lacks("Reconnecting…")
}

func TestDeletedStateDirectoryLeavesOnePane(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("agent-hud", "install", "claude")
	claude := r.Terminal().Claude("claude")
	hud := claude.Beside()
	hud.Shows("idle")

	deleteState(r)
	hud.Shows("agent-hud install claude")
	hud.Lacks("Reconnecting…")

	r.Run("agent-hud", "install", "claude")
	claude.Ask("read it", read(r, "README.md"))
	claude.Enter("/clear")
	claude.Lacks("read it")
	claude.Ask("hello again")
	wantPanes(t, r, 2)
	hud = claude.Beside()
	hud.Shows("idle", "hello again")
	hud.Lacks("agent-hud install")
}

func TestPaneIsUnsureAfterAClearThatNoHookSaw(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()
	claude.Ask("read it", read(r, "README.md"))
	hud.Shows("idle", "README.md")

	hook := filepath.Join(r.State, "bin/agent-hud-hook")
	r.Run("mv", hook, hook+".away")
	claude.Enter("/clear")
	claude.Lacks("read it")
	claude.Ask("unheard")
	hud.Shows("Unsure")

	r.Run("mv", hook+".away", hook)
	claude.Ask("heard")
	hud.Lacks("Unsure", "README.md")
	r.Reports(rig.Fields{"session.id": claude.SessionID(), "session.prompts": 2})
}

func TestKilledPaneComesBackWithEverything(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, name := range []string{"before.txt", "meanwhile.txt", "after.txt"} {
		r.Write(name, "text\n")
	}
	claude := r.Claude()
	hud := claude.Beside()

	killed := r.Latch()
	claude.Begin("read two", read(r, "before.txt"), read(r, "meanwhile.txt").After(killed), rig.Say("Read both."))
	hud.Shows("before.txt")
	r.Kill(hud.PID())
	hud.Closes()
	killed.Open()
	claude.Shows("Read both.")

	claude.Ask("read one more", read(r, "after.txt"))
	claude.Beside().Shows("idle", "before.txt", "meanwhile.txt", "after.txt", "13k")
	wantPanes(t, r, 2)
}

func TestDismissedPaneStaysClosedUntilTheNextStart(t *testing.T) {
	t.Parallel()
	for name, dismiss := range map[string]func(*rig.Rig, *rig.Pane){
		"q":         func(_ *rig.Rig, hud *rig.Pane) { hud.Press("q") },
		"kill-pane": func(r *rig.Rig, hud *rig.Pane) { r.Tmux("kill-pane", "-t", hud.ID) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			claude := r.Claude()
			hud := claude.Beside()
			hud.Shows("idle")

			process := hud.PID()
			dismiss(r, hud)
			r.Eventually("the HUD to exit", func() bool { return !r.Alive(process) })
			hud.Closes()
			claude.Ask("hello")
			claude.Enter("/clear")
			claude.Ask("hello again")
			wantPanes(t, r, 1)

			claude.Exit()
			claude.Claude("agent-hud run claude").Beside().Shows("idle")
		})
	}
}

func TestPaneClosesOnlyItselfWithItsTerminal(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()
	hud.Shows("idle")
	process := hud.PID()
	neighbour := claude.Below()
	focused := r.Terminal()

	r.Tmux("kill-pane", "-t", claude.ID)
	hud.Closes()
	r.Eventually("the HUD to exit", func() bool { return !r.Alive(process) })

	wantPanes(t, r, 2)
	neighbour.Shows("$")
	if focused.Format("#{window_active}#{pane_active}") != "11" {
		t.Error("the focus moved")
	}
}

func TestPaneOfAnEndedAgentClosesWithItsTerminal(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()
	claude.Exit()
	hud.Shows("ended")

	claude.Run("exit")
	hud.Closes()
}
