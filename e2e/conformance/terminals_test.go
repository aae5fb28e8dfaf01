//go:build e2e

// Package conformance runs the suite for terminals against the real ones. Its tests call the adapters in this process,
// so they change its PATH and cannot be parallel. In a package of their own they run beside the others.
package conformance

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/terminal/terminaltest"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestCmuxTUIConforms(t *testing.T) {
	putOnPath(t, "cmux", rig.CmuxProgram())
	terminaltest.Suite{Kind: "cmux-tui", Start: startCmux, WidthSlack: 2, Cannot: map[terminaltest.Ability]string{
		terminaltest.Left:   "it splits only to the right, and a swap loses the width",
		terminaltest.Jump:   "a client has a focus of its own, which no command moves",
		terminaltest.Screen: "it does not join wrapped lines",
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
	// A new terminal has a default size until it takes the client's, and a split's share is worked out from its size.
	terminaltest.Await(t, "the agent's tab to fill the client", func() bool {
		agent := c.run("session", "current", "snapshot").Get("terminals.#(running==true)")
		offered := c.run("client", "list").Get(`#(client_kind=="tui").sizes.#(terminal_id==` + agent.Get("id").Raw + ").cols").Int()
		return offered > terminaltest.Columns/2 && agent.Get("cols").Int() == offered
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

// Leave may go round the screens again, since a busy client can keep its size for a terminal that it has left.
func (c realCmux) Leave() {
	shown := func() string {
		return c.run("client", "list").Get(`#(client_kind=="tui").sizes.#(cols>0)#.terminal_id`).Raw
	}
	agent := c.run("terminal", "list").Get("#(running==true).id").Str
	c.client.Type("\x02c")
	terminaltest.Await(c.t, "a second screen", func() bool { return c.run("screen", "list").Get("#").Int() == 2 })
	pressed := time.Now()
	terminaltest.Await(c.t, "the client to leave", func() bool {
		if now := shown(); now != "" && !strings.Contains(now, agent) {
			return true
		} else if time.Since(pressed) > 3*time.Second {
			c.client.Type("\x02n")
			pressed = time.Now()
		}
		return false
	})
}

func (c realCmux) Notices() string { return c.run("notification", "list").Get("0.body").Str }

// Quit closes the terminals first, because they would outlive the server.
func (c realCmux) Quit() {
	for _, id := range c.run("terminal", "list").Get("#.id").Array() {
		c.run("terminal", id.Str, "close")
	}
	c.run("server", "stop")
}

func TestZellijConforms(t *testing.T) {
	putOnPath(t, "zellij", rig.Source(".tools/zellij/bin/zellij"))
	terminaltest.Suite{Kind: "zellij", Start: startZellij, WidthSlack: 6, Cannot: map[terminaltest.Ability]string{
		terminaltest.NotifyText: "this version passes on only the bell",
		terminaltest.Screen:     "this version reads only the focused pane",
	}}.Run(t)
}

type realZellij struct {
	client *terminaltest.TTY
	t      *testing.T
}

func startZellij(t *testing.T, command []string) terminaltest.Driver {
	home := terminaltest.ShortDir(t)
	t.Setenv("ZELLIJ_SOCKET_DIR", home)
	config := filepath.Join(home, "config.kdl")
	layout := filepath.Join(home, "layout.kdl")
	z := realZellij{t: t}
	err := errors.Join(
		os.WriteFile(config, []byte("show_startup_tips false\nshow_release_notes false\n"), 0o600),
		os.WriteFile(layout, fmt.Appendf(nil, "layout { tab { pane command=%q { args %q %q; }; }; tab { pane; }; }\n", command[0], command[1], command[2]), 0o600))
	if err == nil {
		env := []string{"TERM=xterm-256color", "SHELL=/bin/sh", "HOME=" + home, "TMPDIR=" + home, "ZELLIJ_SOCKET_DIR=" + home}
		z.client, err = terminaltest.StartTTY(t, terminaltest.Columns, env, []string{"zellij", "--config", config, "--session", "s", "--new-session-with-layout", layout})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(z.Quit)
	terminaltest.Await(t, "the agent's pane", func() bool { return strings.Contains(z.client.Output(), "started") })
	return z
}

func (realZellij) run(args ...string) string {
	out, _ := exec.Command("zellij", args...).Output()
	return string(out)
}

// Panes reads the first tab of the layout, where a width is a percentage that includes the frame.
func (z realZellij) Panes() (panes []terminaltest.Pane) {
	_, tab, _ := strings.Cut(z.run("--session", "s", "action", "dump-layout"), " tab ")
	tab, _, _ = strings.Cut(tab, " tab ")
	heading, _, _ := strings.Cut(tab, "\n")
	lines := regexp.MustCompile(`pane command=.*`).FindAllString(tab, -1)
	if lines == nil && heading != "" {
		lines = []string{""} // The layout leaves out a tab's only pane.
	}
	for _, line := range lines {
		percent := 100
		_, size, _ := strings.Cut(line, `size="`)
		_, _ = fmt.Sscanf(size, "%d", &percent)
		focused := strings.Contains(heading, "focus=true") && (len(lines) == 1 || strings.Contains(line, "focus=true"))
		panes = append(panes, terminaltest.Pane{Width: terminaltest.Columns*percent/100 - 2, Focused: focused})
	}
	return panes
}

func (z realZellij) Leave() {
	terminaltest.Await(z.t, "the second tab", func() bool {
		z.run("--session", "s", "action", "go-to-tab", "2")
		panes := z.Panes()
		return len(panes) == 1 && !panes[0].Focused
	})
}

// Notices leaves out the sequences that end in the bell's character, such as titles.
func (z realZellij) Notices() string {
	return regexp.MustCompile("\x1b][^\a\x1b]*\a").ReplaceAllString(z.client.Output(), "")
}

func (z realZellij) Quit() {
	z.run("kill-session", "s")
	terminaltest.Await(z.t, "Zellij to exit", z.client.Exited)
}

func TestKittyConforms(t *testing.T) {
	display := ":" + rig.New(t).Display()
	start := func(t *testing.T, command []string) terminaltest.Driver { return startKitty(t, display, command) }
	terminaltest.Suite{Kind: "kitty", Start: start, WidthSlack: 6, Cannot: map[terminaltest.Ability]string{
		terminaltest.NotifyText: "there is no desktop here to show it",
		terminaltest.InSight:    "with no window manager here, its window never has the focus",
	}}.Run(t)
}

type realKitty struct {
	home    string
	program *terminaltest.TTY
	t       *testing.T
}

func startKitty(t *testing.T, display string, command []string) terminaltest.Driver {
	k := realKitty{home: terminaltest.ShortDir(t), t: t}
	kitty := []string{"kitty", "--listen-on", "unix:" + k.home + "/kitty"}
	for _, option := range []string{
		"allow_remote_control=socket-only", "remember_window_size=no", fmt.Sprintf("initial_window_width=%dc", terminaltest.Columns),
		"font_size=6", "repaint_delay=500", "command_on_bell=touch " + k.home + "/rang",
	} {
		kitty = append(kitty, "-o", option)
	}
	var err error
	if k.program, err = terminaltest.StartTTY(t, terminaltest.Columns, []string{"HOME=" + k.home, "DISPLAY=" + display, "LANG=C.UTF-8"}, append(kitty, command...)); err != nil {
		t.Fatal(err)
	}
	return k
}

func (k realKitty) run(args ...string) gjson.Result {
	out, _ := exec.Command("kitty", append([]string{"@", "--to", "unix:" + k.home + "/kitty"}, args...)...).Output()
	return gjson.ParseBytes(out)
}

func (k realKitty) Panes() (panes []terminaltest.Pane) {
	tab := k.run("ls").Get("0.tabs.0")
	for _, window := range tab.Get("windows").Array() {
		pane := terminaltest.Pane{Width: int(window.Get("columns").Int()), Focused: tab.Get("is_active_tab").Bool() && window.Get("is_active_window").Bool()}
		if window.Get("id").Raw == tab.Get("layout_state.pairs.one").Raw {
			panes = slices.Insert(panes, 0, pane)
		} else {
			panes = append(panes, pane)
		}
	}
	return panes
}

func (k realKitty) Leave() { k.run("launch", "--type", "tab", "cat") }

func (k realKitty) Notices() string {
	if _, err := os.Stat(k.home + "/rang"); err != nil {
		return ""
	}
	return "\a"
}

func (k realKitty) Quit() {
	k.run("close-window", "--match", "id:1")
	terminaltest.Await(k.t, "kitty to exit", k.program.Exited)
}
