//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/terminal/terminaltest"
)

// These tests call the adapters in this process, so they change its PATH and cannot be parallel.

func TestCmuxTUIConforms(t *testing.T) {
	putOnPath(t, "cmux", rig.CmuxProgram())
	terminaltest.Suite{Kind: "cmux-tui", Start: startCmux, WidthSlack: 2, Cannot: map[terminaltest.Ability]string{
		terminaltest.Left: "it splits only to the right, and a swap loses the width",
		terminaltest.Jump: "a client has a focus of its own, which no command moves",
	}}.Run(t)
}

func putOnPath(t *testing.T, name, program string) {
	dir := t.TempDir()
	if err := os.Symlink(program, filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("HOME", dir)
}

type realCmux struct {
	socket string
	client *terminaltest.TTY
	t      *testing.T
}

func startCmux(t *testing.T, command []string) terminaltest.Driver {
	home := terminaltest.ShortDir(t)
	c := realCmux{socket: filepath.Join(home, "cmux"), t: t}
	env := []string{"TERM=xterm-256color", "SHELL=/bin/sh", "HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	var err error
	if c.client, err = terminaltest.StartTTY(t, terminaltest.Columns, env, []string{"cmux", "--socket", c.socket}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Quit)
	terminaltest.Await(t, "cmux", func() bool { return c.run("client", "list").Get("#.sizes.0.cols|0").Exists() })
	shell := c.run("terminal", "list").Get("0.id").Str
	c.run(append([]string{"pane", "current", "run", "--on-exit", "close", "--"}, command...)...)
	c.run("terminal", shell, "close")
	terminaltest.Await(t, "the agent's tab", func() bool {
		agent := c.run("terminal", "list").Get("#(running==true).id").Raw
		return c.run("client", "list").Get(`#(client_kind=="tui").sizes.#(terminal_id==`+agent+").cols").Int() > 0
	})
	return c
}

func (c realCmux) run(args ...string) gjson.Result {
	out, _ := exec.Command("cmux", append([]string{"--socket", c.socket, "--json"}, args...)...).Output()
	return gjson.ParseBytes(out)
}

func (c realCmux) Panes() (panes []terminaltest.Pane) {
	session := c.run("session", "current", "snapshot")
	root := session.Get("screens.#(index==0).layout.root")
	for _, leaf := range []gjson.Result{root, root.Get("first"), root.Get("second")} {
		if leaf.Get("kind").Str == "leaf" {
			panes = append(panes, terminaltest.Pane{
				Width:   int(session.Get("terminals.#(tab_id==" + leaf.Get("active_tab_id").Raw + ").cols").Int()),
				Focused: session.Get("panes.#(id==" + leaf.Get("pane_id").Raw + ").focused").Bool(),
			})
		}
	}
	return panes
}

func (c realCmux) Leave() {
	c.client.Type("\x02c")
	terminaltest.Await(c.t, "a second screen", func() bool { return c.run("screen", "list").Get("#").Int() == 2 })
}

func (c realCmux) Notices() string { return c.run("notification", "list").Get("0.body").Str }

// Quit closes the terminals first, because they would outlive the server.
func (c realCmux) Quit() {
	for _, id := range c.run("terminal", "list").Get("#.id").Array() {
		c.run("terminal", id.Str, "close")
	}
	c.run("server", "stop")
}
