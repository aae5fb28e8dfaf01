//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

// desks are the real terminals that the scenario runs in.
var desks = []struct {
	// name is the kind of terminal as doctor gives it, and after a dash the version if there are several.
	name string
	open func(*rig.Rig) *rig.Desk
	// rightOnly is for a terminal that cannot put a pane on the left.
	rightOnly bool
	// back is the user's own keys for the first tab, in a terminal that cannot jump.
	back string
}{
	{name: "tmux-3.2a", open: func(r *rig.Rig) *rig.Desk { return r.TmuxDesk("3.2a") }},
	{name: "tmux-3.6a", open: func(r *rig.Rig) *rig.Desk { return r.TmuxDesk("3.6a") }},
	{name: "zellij", open: (*rig.Rig).Zellij},
	{name: "kitty", open: (*rig.Rig).Kitty},
	{name: "cmux-tui", open: (*rig.Rig).Cmux, rightOnly: true, back: "\x02p"},
}

func TestOpenNotifyJumpAndCloseInEachTerminal(t *testing.T) {
	t.Parallel()
	for _, row := range desks {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			desk := row.open(r)
			opensOn := func(side string) {
				panesSettle(r)
				r.Eventually("the pane on the "+side, func() bool { return desk.LeftOf("? help", "Claude Code") == (side == "left") })
			}
			desk.Enter("agent-hud run claude --permission-mode default", "? help")
			hud := seatedPanes(r)[0]
			opensOn("right")

			t.Log("Keys still go to the agent.")
			r.Model.On("read it", read(r, "README.md"), rig.Say("Read at last."))
			desk.Enter("read it", "Read at last.", "✓ Read", "idle")
			first := r.Status().Get("session.id").Str
			desk.Enter("/clear", "New session")
			if r.Status().Get("session.id").Str == first || strings.Contains(desk.Screen(), "✓ Read") {
				t.Error("the session did not change")
			}

			t.Log("The agent asks while the user is with one in another tab.")
			latch := r.Latch()
			r.Model.On("clean up", rig.Bash("make clean").After(latch), rig.Say("Nothing to clean."))
			desk.Enter("clean up", "esc to interrupt")
			desk.NewTab()
			side := "left"
			if row.rightOnly {
				side = "right"
			}
			desk.Enter("AGENT_HUD_PANE_SIDE="+side+" agent-hud run claude --permission-mode plan", "plan mode", "Sessions")
			opensOn(side)
			r.Eventually("keys to reach the agent", func() bool { desk.Type("x"); return strings.Contains(desk.Screen(), "❯\u00a0x") })
			const notice = "needs you: allow Bash: make clean"
			if desk.Told(notice) {
				t.Error("a notification came before the question")
			}
			latch.Open()
			r.Eventually("the notification", func() bool { return desk.Told(notice) })

			t.Log("A key leads back.")
			desk.FocusOther()
			desk.Type(cmp.Or(row.back, "1"))
			r.Eventually("the first tab", func() bool { return strings.Contains(desk.Screen(), rig.PermissionDialog) })
			desk.Enter("", "Nothing to clean.")
			desk.Enter("/exit", "ended")
			if got := seatedPanes(r); len(got) != 2 || !slices.Contains(got, hud) {
				t.Errorf("the panes are %v, and the first was %d", got, hud)
			}
			kind, _, _ := strings.Cut(row.name, "-")
			findings := []string{kind, " answers"}
			if kind == "tmux" {
				findings = append(findings, "focus-events is off")
			}
			desk.Enter("agent-hud doctor", findings...)
			desk.Type("exit\r")
			r.Eventually("the pane to close with its terminal", func() bool { return !r.Alive(hud) })
		})
	}
}

func TestTmuxGoesOnDrawingUnderANotification(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	desk, question, output := r.TmuxDesk("3.6a"), r.Latch(), r.Latch()
	r.Model.On("clean up", rig.Bash("make clean").After(question))
	desk.Enter("agent-hud run claude --permission-mode default", "? help")
	desk.Enter("clean up", "esc to interrupt")
	desk.NewTab()
	desk.Enter(output.Command() + "; echo built $((6*7))")
	question.Open()
	r.Eventually("the notification", func() bool { return desk.Told("needs you") })
	output.Open()
	r.Eventually("the output, with the notification still there", func() bool {
		screen := desk.Screen()
		return strings.Contains(screen, "built 42") && strings.Contains(screen, "needs you")
	})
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
