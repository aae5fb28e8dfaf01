//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestAttachClearJumpAndExitInOtherTerminals(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*rig.Rig) *rig.OtherTerminal{"zellij": (*rig.Rig).Zellij, "kitty": (*rig.Rig).Kitty} {
		for _, side := range []string{"right", "left"} {
			t.Run(name+"/"+side, func(t *testing.T) {
				t.Parallel()
				r := rig.New(t)
				r.Setenv("AGENT_HUD_PANE_SIDE", side)
				desk := open(r)
				desk.Enter("agent-hud run claude", "? help")
				hud := seatedPanes(r)[0]
				panesSettle(r)
				r.Eventually("the pane on the "+side, func() bool { return desk.LeftOf("? help", "Claude Code") == (side == "left") })

				t.Log("Keys still go to the agent.")
				r.Model.On("read it", read(r, "README.md"), rig.Say("Read at last."))
				desk.Enter("read it", "Read at last.", "✓ Read", "idle")
				if side == "left" {
					return
				}
				first := r.Status().Get("session.id").Str
				desk.Enter("/clear", "New session")
				if r.Status().Get("session.id").Str == first || strings.Contains(desk.Screen(), "✓ Read") {
					t.Error("the session did not change")
				}

				t.Log("From an agent in another tab, a key leads back.")
				desk.NewTab()
				desk.Enter("agent-hud run claude --permission-mode plan", "plan mode", "Sessions")
				panesSettle(r)
				r.Eventually("keys to reach the agent", func() bool { desk.Type("x"); return strings.Contains(desk.Screen(), "❯\u00a0x") })
				desk.FocusRight()
				desk.Type("1")
				r.Eventually("the first tab", func() bool { return !strings.Contains(desk.Screen(), "plan mode") })
				desk.Enter("/exit", "ended")
				if got := seatedPanes(r); len(got) != 2 || !slices.Contains(got, hud) {
					t.Errorf("the panes are %v, and the first was %d", got, hud)
				}
				desk.Enter("agent-hud doctor", name+" answers")
				desk.Type("exit\r")
				r.Eventually("the pane to close with its terminal", func() bool { return !r.Alive(hud) })
			})
		}
	}
}

func panesSettle(r *rig.Rig) {
	for _, pane := range seatedPanes(r) {
		r.Eventually("the pane to be about 44 wide", func() bool {
			var rows, columns int
			_, _ = fmt.Sscan(r.Run("stty", "-F", fmt.Sprintf("/proc/%d/fd/0", pane), "size"), &rows, &columns)
			return columns >= 40 && columns <= 48
		})
	}
}

func seatedPanes(r *rig.Rig) (pids []int) {
	for _, p := range r.Processes() {
		if len(p.Args) > 1 && p.Args[1] == "--terminal" {
			pids = append(pids, p.PID)
		}
	}
	return pids
}

func TestAnyOtherTerminalIsToldOnceAndLeftWithNoProcess(t *testing.T) {
	t.Parallel()
	const hint = "cannot be split"
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	r.Run("agent-hud", "install")
	terminal := r.Terminal()
	terminal.Run("unset TMUX TMUX_PANE; claude")
	terminal.Shows(hint, "❯")
	claude := &rig.Claude{Pane: terminal}
	claude.Ask("hello")
	wantEach(t, r, "hello", hint, 0)
	claude.Enter("/exit")
	terminal.Shows("--resume")
	r.Eventually("the shell", func() bool { return terminal.Format("#{pane_current_command}") == "bash" })

	terminal.Pi("pi").Ask("again")
	lackText(t, terminal.Screen(), hint)
	if err := os.Remove(filepath.Join(r.State, "hints.json")); err != nil {
		t.Fatal(err)
	}
	rig.Pi{Pane: terminal}.Enter("/new")
	terminal.Shows(hint)
	if got := seatedPanes(r); got != nil {
		t.Errorf("panes that no one can see: %v", got)
	}
}
