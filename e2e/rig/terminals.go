//go:build e2e

package rig

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// OtherTerminal drives a terminal other than tmux as a user would: keys go to whichever pane has the focus.
type OtherTerminal struct {
	Type func(text string)
	// Screen returns the text of the current tab.
	Screen func() string
	// LeftOf reports that the first text is in a pane to the left of the second.
	LeftOf     func(first, second string) bool
	NewTab     func()
	FocusRight func()

	r *Rig
}

// Enter submits a line, and waits for the texts.
func (d *OtherTerminal) Enter(line string, texts ...string) {
	d.r.t.Helper()
	shows := func(texts ...string) func() bool {
		return func() bool {
			screen := d.Screen()
			return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
		}
	}
	d.r.t.Cleanup(func() {
		if d.r.t.Failed() && d.Screen != nil {
			d.r.t.Log(d.Screen())
			d.Screen = nil
		}
	})
	d.Type(line)
	d.r.Eventually(line+" on the screen", shows(line))
	// An Enter that arrives together with the text counts as part of a paste.
	d.r.Eventually(strings.Join(texts, ", "), func() bool {
		d.Type("\r")
		return poll(5*time.Second, shows(texts...))
	})
}

// Zellij starts the real Zellij, in a tmux pane whose variables are hidden from it.
func (r *Rig) Zellij() *OtherTerminal {
	r.t.Helper()
	r.Link("zellij", Source(".tools/zellij/bin/zellij"))
	r.Write(filepath.Join(r.Home, ".config/zellij/config.kdl"), "show_startup_tips false\nshow_release_notes false\n"+
		"keybinds { shared { bind \"Alt t\" { NewTab; }; }; }\n")
	r.Write(filepath.Join(r.Home, ".bashrc"), "PS1='ready$ '\n")
	r.Setenv("ZELLIJ_SOCKET_DIR", r.Temp)
	outer := r.Terminal()
	outer.Run("unset TMUX TMUX_PANE TERM_PROGRAM; zellij --session desk")
	outer.Shows("ready$")
	column := func(text string) int {
		before, _, _ := strings.Cut(outer.Screen(), text)
		return len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))
	}
	return &OtherTerminal{
		r: r, Type: outer.Type, Screen: outer.Screen,
		LeftOf:     func(first, second string) bool { return column(first) < column(second) },
		NewTab:     func() { outer.Press("M-t"); outer.Shows("Tab #2", "ready$") },
		FocusRight: func() { outer.Press("M-l") },
	}
}

// Kitty starts the real kitty, on a display of its own.
func (r *Rig) Kitty() *OtherTerminal {
	r.t.Helper()
	r.Setenv("DISPLAY", ":"+r.display())
	r.Write(filepath.Join(r.Home, ".bashrc"), "PS1='ready$ '\n")
	r.Write(filepath.Join(r.Home, ".config/kitty/kitty.conf"), "allow_remote_control socket-only\nlisten_on unix:${HOME}/.kitty\n"+
		"remember_window_size no\ninitial_window_width 170c\ninitial_window_height 50c\nfont_size 6\nrepaint_delay 500\nshell /bin/bash\n")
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
	d := &OtherTerminal{
		r:      r,
		Type:   func(text string) { remote("send-text", "--", strings.ReplaceAll(text, "\r", `\r`)) },
		Screen: func() string { return strings.Join(windows(), "\n") },
		LeftOf: func(first, _ string) bool {
			left := gjson.Get(remote("ls"), "0.tabs.0.layout_state.pairs.one").Raw
			return strings.Contains(remote("get-text", "--match", "id:"+left), first)
		},
		FocusRight: func() { remote("focus-window", "--match", "recent:1") },
	}
	ready := func() { r.Eventually("a shell", func() bool { return strings.TrimSpace(d.Screen()) == "ready$" }) }
	d.NewTab = func() { remote("launch", "--type", "tab", "--cwd", r.Workspace); ready() }
	ready()
	return d
}

// display starts an X server, and returns its number.
func (r *Rig) display() string {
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
