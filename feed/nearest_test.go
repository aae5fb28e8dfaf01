package feed_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/feed"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/terminal"
)

func TestTheNearestOfTwoAgentsIsPicked(t *testing.T) {
	program, err := exec.LookPath("tmux")
	if err != nil {
		t.Skip("needs tmux")
	}
	a := newAgent(t).start()
	b := a.another("s2")
	b.clock = a.tick()
	b.start()
	picked := func() string {
		nearest, _ := feed.Nearest(t.Context(), a.root)
		return must(feed.Summary(nearest)).ID
	}
	equal(t, "in no terminal", picked(), "s2")

	t.Setenv("PATH", filepath.Dir(program)+":"+os.Getenv("PATH"))
	tmux := func(args ...string) *exec.Cmd {
		return exec.Command(program, append([]string{"-S", filepath.Join(a.home, "tmux"), "-f", os.DevNull}, args...)...)
	}
	t.Cleanup(func() { _ = tmux("kill-server").Run() })
	enterNew := func(command string) registry.PaneID {
		out := must(tmux(command, "-d", "-P", "-F", "#{socket_path},#{pid},0 #{pane_id}", "sleep 600").Output())
		server, pane, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		t.Setenv("TMUX", server)
		t.Setenv("TMUX_PANE", pane)
		return terminal.CurrentPane(os.Getenv)
	}
	first := must(registry.Load("s1"))
	first.Terminal, first.Attended = enterNew("new-session"), true
	check(t, registry.Register(first))
	equal(t, "in its pane", picked(), "s1")
	enterNew("split-window")
	equal(t, "in its window", picked(), "s1")
	enterNew("new-window")
	equal(t, "in another window", picked(), "s2")

	registry.Unregister(first.Process)
	first.Process = must(proc.Self()).Parent()
	check(t, registry.Register(first))
	equal(t, "run by it", picked(), "s1")
}
