//go:build e2e

package rig

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Desk drives a terminal as a user would: keys go to whichever pane has the focus.
type Desk struct {
	Type func(text string)
	// Screen returns the text of the current tab.
	Screen func() string
	// LeftOf reports that the first text is in a pane to the left of the second.
	LeftOf func(first, second string) bool
	NewTab func()
	// FocusOther moves the focus to the other of a tab's two panes.
	FocusOther func()
	// Told reports that the terminal has given the user this notification, in whatever way it can.
	Told func(text string) bool

	r *Rig
}

// Shows reports that the texts are on the screen, now or within a few seconds.
func (d *Desk) Shows(texts ...string) bool {
	return poll(5*time.Second, func() bool {
		screen := d.Screen()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// Enter submits a line, and waits for the texts.
func (d *Desk) Enter(line string, texts ...string) {
	d.r.t.Helper()
	d.r.t.Cleanup(func() {
		if d.r.t.Failed() && d.Screen != nil {
			d.r.t.Log(d.Screen())
			d.Screen = nil
		}
	})
	d.Type(line)
	d.r.Eventually(line+" on the screen", func() bool { return d.Shows(line) })
	// An Enter that arrives together with the text counts as part of a paste.
	d.r.Eventually(strings.Join(texts, ", "), func() bool {
		d.Type("\r")
		return d.Shows(texts...)
	})
}

// TmuxDesk attaches a client to a pinned version of tmux, with the default settings.
func (r *Rig) TmuxDesk(version string) *Desk {
	r.t.Helper()
	r.Unlink("tmux")
	r.Link("tmux", Source(".tools/tmux-"+version+"/bin/tmux"))
	r.Write(filepath.Join(r.Home, ".bash_profile"), "PS1='ready$ ' PATH="+r.Run("printenv", "PATH"))
	r.Terminal()
	client := r.Client()
	d := r.deskIn(client)
	d.NewTab = func() { client.Press("C-b", "c"); client.Shows("ready$") }
	d.FocusOther = func() { client.Press("C-b", "o") }
	d.Told = func(text string) bool { return strings.Contains(client.Screen(), text) }
	return d
}

// deskIn begins the Desk of a multiplexer that draws in the given pane.
func (r *Rig) deskIn(outer *Pane) *Desk {
	column := func(text string) int {
		before, _, _ := strings.Cut(outer.Screen(), text)
		return len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))
	}
	return &Desk{r: r, Type: outer.Type, Screen: outer.Screen, LeftOf: func(first, second string) bool { return column(first) < column(second) }}
}

// Zellij starts the real Zellij, in a tmux pane whose variables are hidden from it.
func (r *Rig) Zellij() *Desk {
	r.t.Helper()
	r.Link("zellij", Source(".tools/zellij/bin/zellij"))
	r.Write(filepath.Join(r.Home, ".config/zellij/config.kdl"), "show_startup_tips false\nshow_release_notes false\n"+
		"keybinds { shared { bind \"Alt t\" { NewTab; }; bind \"Alt o\" { FocusNextPane; }; }; }\n")
	r.Write(filepath.Join(r.Home, ".bashrc"), "PS1='ready$ '\n")
	r.Setenv("ZELLIJ_SOCKET_DIR", r.Temp)
	outer := r.Terminal()
	outer.Run("unset TMUX TMUX_PANE TERM_PROGRAM; zellij --session desk")
	outer.Shows("ready$")
	d := r.deskIn(outer)
	d.NewTab = func() { outer.Press("M-t"); outer.Shows("Tab #2", "ready$") }
	d.FocusOther = func() { outer.Press("M-o") }
	// This version passes on only the bell.
	d.Told = func(string) bool { return outer.Format("#{window_bell_flag}") == "1" }
	return d
}

// Kitty starts the real kitty, on a display of its own.
func (r *Rig) Kitty() *Desk {
	r.t.Helper()
	r.Setenv("DISPLAY", ":"+r.Display())
	rang := filepath.Join(r.Home, "rang")
	r.Write(filepath.Join(r.Home, ".bashrc"), "PS1='ready$ '\n")
	r.Write(filepath.Join(r.Home, ".config/kitty/kitty.conf"), "allow_remote_control socket-only\nlisten_on unix:${HOME}/.kitty\n"+
		"remember_window_size no\ninitial_window_width 170c\ninitial_window_height 50c\nfont_size 6\nrepaint_delay 500\nshell /bin/bash\n"+
		"command_on_bell touch "+rang+"\n")
	r.start(r.Command("kitty"))
	var sockets []string
	r.Eventually("kitty's socket", func() bool {
		sockets, _ = filepath.Glob(filepath.Join(r.Home, ".kitty-*"))
		return sockets != nil
	})
	remote := func(args ...string) string {
		out, _ := r.Try("kitty", append([]string{"@", "--to", "unix:" + sockets[0]}, args...)...)
		return out
	}
	windows := func() (texts []string) {
		for _, id := range gjson.Get(remote("ls"), "0.tabs.#(is_active_tab==true).windows.#.id").Array() {
			texts = append(texts, remote("get-text", "--match", "id:"+id.Raw))
		}
		return texts
	}
	d := &Desk{
		r:      r,
		Type:   func(text string) { remote("send-text", "--", strings.ReplaceAll(text, "\r", `\r`)) },
		Screen: func() string { return strings.Join(windows(), "\n") },
		LeftOf: func(first, _ string) bool {
			left := gjson.Get(remote("ls"), "0.tabs.#(is_active_tab==true).layout_state.pairs.one").Raw
			return strings.Contains(remote("get-text", "--match", "id:"+left), first)
		},
		FocusOther: func() { remote("focus-window", "--match", "recent:1") },
		// With no desktop to show a notification, the bell is what is left.
		Told: func(string) bool { _, err := os.Stat(rang); return err == nil },
	}
	ready := func() { r.Eventually("a shell", func() bool { return strings.TrimSpace(d.Screen()) == "ready$" }) }
	d.NewTab = func() { remote("launch", "--type", "tab", "--cwd", r.Workspace); ready() }
	ready()
	return d
}

// Display starts an X server, and returns its number.
func (r *Rig) Display() string {
	server := r.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "unix")
	out, err := server.StdoutPipe()
	r.must(err)
	r.start(server)
	number, err := bufio.NewReader(out).ReadString('\n')
	r.must(err)
	return strings.TrimSpace(number)
}

func (r *Rig) start(cmd *exec.Cmd) {
	r.must(cmd.Start())
	go cmd.Wait() //nolint:errcheck // The rig ends it.
}
