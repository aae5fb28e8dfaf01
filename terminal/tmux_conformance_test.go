package terminal_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/terminal/terminaltest"
)

func TestTmuxConforms(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	terminaltest.Suite{Kind: "tmux", Start: startTmux}.Run(t)
}

// realTmux is a private server with one client.
type realTmux struct {
	socket string
	client *terminaltest.TTY
}

func startTmux(t *testing.T, command []string) terminaltest.Driver {
	x := realTmux{socket: filepath.Join(terminaltest.ShortDir(t), "tmux")}
	start := []string{"tmux", "-S", x.socket, "-f", "/dev/null", "set", "-s", "focus-events", "on", ";", "new-session", "-n", "agent"}
	var err error
	if x.client, err = terminaltest.StartTTY(t, terminaltest.Columns, []string{"TERM=xterm", "HOME=" + t.TempDir()}, append(start, command...)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(x.Quit)
	return x
}

func (x realTmux) run(args ...string) string {
	out, _ := exec.Command("tmux", append([]string{"-S", x.socket}, args...)...).Output()
	return string(out)
}

func (x realTmux) Panes() (panes []terminaltest.Pane) {
	for line := range strings.Lines(x.run("list-panes", "-t", ":agent", "-F", "#{pane_width} #{&&:#{pane_active},#{window_active}}")) {
		var pane terminaltest.Pane
		_, _ = fmt.Sscan(line, &pane.Width, &pane.Focused)
		panes = append(panes, pane)
	}
	return panes
}

func (x realTmux) Leave()          { x.run("new-window", "cat") }
func (x realTmux) Notices() string { return x.client.Output() }
func (x realTmux) Quit()           { x.run("kill-server") }
