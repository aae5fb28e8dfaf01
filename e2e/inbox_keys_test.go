//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"agent-hud/e2e/rig"
)

func TestTheStatusBarSaysWhoNeedsYouAndOneKeyReachesEach(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	waits, fails := r.Claude(), r.Claude()
	asks, finishes := r.Terminal().Pi("agent-hud run pi"), r.Terminal().Pi("agent-hud run pi")
	desk := r.Terminal()
	screen := r.Client()

	t.Log("The keys take none of the user's, however often tmux.conf is read.")
	r.Tmux("bind", "g", "display-message", "mine")
	r.Tmux("run-shell", "agent-hud tmux")
	settings := func() string { return r.Tmux("list-keys") + r.Tmux("show", "-g") }
	once := settings()
	if r.Tmux("run-shell", "agent-hud tmux"); settings() != once {
		t.Error("a second run changed tmux's settings")
	}
	wantText(t, r.Tmux("list-keys", "-T", "prefix", "g"), "mine")
	screen.Press("C-b", "G")
	screen.Shows("no agent needs you")

	t.Log("A monitor that died is back with the next prompt.")
	r.Kill(monitorPID(r))
	finishes.Ask("tidy up")
	r.Model.On("split it", rig.Say("Keep the old routes?"))
	asks.Enter("split it")
	fails.Begin("port it", rig.RateLimit())
	waits.Begin("publish", rig.Bash("make publish"))
	line := func() string { return r.Tmux("show", "-gqv", "@agent-hud-line") }
	screen.Shows("1 waiting", "1 failed", "1 asked", "1 done")

	for _, agent := range []*rig.Pane{waits.Pane, fails.Pane, asks.Pane, finishes.Pane, waits.Pane} {
		screen.Press("C-b", "G")
		r.Eventually("the jump to "+agent.ID, func() bool { return agent.Format("#{window_active}#{pane_active}") == "11" })
	}
	screen.Press("C-b", "h")
	r.Eventually("the pane to hide", func() bool { return waits.Format("#{window_panes}") == "1" })
	waits.Answer("Escape")
	r.Eventually("an empty line", func() bool { return line() == "" })

	t.Log("A turn is seen when its pane gets the focus, and not while that is only in sight.")
	beside := finishes.Below()
	r.Tmux("select-window", "-t", beside.ID)
	finishes.Ask("once more")
	r.Eventually("the turn to show", func() bool { return line() != "" })
	screen.Press("C-b", "Up")
	r.Eventually("the turn to be seen", func() bool { return line() == "" })

	t.Log("The monitor becomes the new program at an upgrade, and leaves with its state directory.")
	pid, program := monitorPID(r), r.State+"/bin/agent-hud"
	r.Run("sh", "-c", `cp "$0" "$0.new" && mv "$0.new" "$0"`, program)
	r.Eventually("the handover", func() bool {
		running, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
		return running == program
	})
	r.Tmux("select-window", "-t", desk.ID)
	finishes.Ask("and again")
	screen.Shows("1 done")
	screen.Press("C-b", "a")
	screen.Shows("Done: and again")
	screen.Press("Enter")
	r.Eventually("the jump from the popup", func() bool { return line() == "" && finishes.Format("#{window_active}") == "1" })
	r.Run("mv", r.State, r.State+".old")
	r.Eventually("the monitor to leave", func() bool { return !r.Alive(pid) })
}

func monitorPID(r *rig.Rig) (pid int) {
	r.Eventually("one monitor", func() bool {
		monitors := slices.DeleteFunc(r.Processes(), func(p rig.Process) bool { return !slices.Contains(p.Args, "monitor") })
		if len(monitors) == 1 {
			pid = monitors[0].PID
		}
		return pid != 0
	})
	return pid
}
