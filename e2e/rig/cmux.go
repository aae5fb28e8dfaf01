//go:build e2e

package rig

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// CmuxProgram is the real cmux TUI.
func CmuxProgram() string { return Source(".tools/cmux/cmux_tui/bin/cmux-tui") }

// Cmux starts the real cmux TUI in a tmux pane, whose variables it passes on.
func (r *Rig) Cmux() *Desk {
	r.t.Helper()
	r.Link("cmux", CmuxProgram())
	r.Write(filepath.Join(r.Home, ".bashrc"), "PS1='ready$ '\n")
	socket := filepath.Join(r.Temp, "cmux")
	cmux := func(args ...string) string {
		return r.Run("cmux", append([]string{"--socket", socket, "--json"}, args...)...)
	}
	outer := r.Terminal()
	outer.Run("cmux --socket " + socket)
	outer.Shows("ready$")
	d := r.deskIn(outer)
	d.NewTab = func() {
		outer.Press("C-b", "c")
		outer.Shows("screens  0  1")
		r.Eventually("the new screen", func() bool { // A busy client sometimes stays on the old one.
			arrived := poll(5*time.Second, func() bool { return strings.Contains(outer.Screen(), "ready$") })
			if !arrived {
				outer.Press("C-b", "n")
			}
			return arrived
		})
	}
	d.FocusOther = func() { outer.Press("C-b", "o") }
	d.Told = func(text string) bool {
		return strings.Contains(gjson.Get(cmux("notification", "list"), "#.body").Raw, text) && strings.Contains(outer.Screen(), "• workspace")
	}
	return d
}
