//go:build e2e

package rig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const shell = "PS1='$ ' exec bash --noprofile --norc"

// Pane is a pane of the rig's tmux server.
type Pane struct {
	ID string
	r  *Rig
}

// Tmux runs a command on the rig's private server.
func (r *Rig) Tmux(args ...string) string {
	r.t.Helper()
	out, err := r.tryTmux(args...)
	r.must(err)
	return out
}

func (r *Rig) tryTmux(args ...string) (string, error) {
	out, err := r.Try("tmux", append([]string{"-f", "/dev/null", "-S", filepath.Join(r.dir, "tmux")}, args...)...)
	return strings.TrimRight(out, "\n"), err
}

// Terminal opens a window with a shell in the workspace.
func (r *Rig) Terminal() *Pane {
	r.t.Helper()
	if r.hasTmux {
		return r.openShell("new-window")
	}
	r.hasTmux = true
	return r.openShell("new-session", "-d", "-x", "170", "-y", "70")
}

// Below opens a shell under everything in the pane's window.
func (p *Pane) Below() *Pane {
	p.r.t.Helper()
	return p.r.openShell("split-window", "-v", "-f", "-t", p.ID)
}

func (r *Rig) openShell(args ...string) *Pane {
	r.t.Helper()
	p := &Pane{ID: r.Tmux(append(args, "-P", "-F", "#{pane_id}", "-c", r.Workspace, shell)...), r: r}
	// With no client attached, tmux 3.2a ignores the session's size.
	if args[0] != "split-window" && p.Format("#{window_width}") == "80" {
		r.Tmux("resize-window", "-t", p.ID, "-x", "170", "-y", "70", ";", "set", "-wu", "-t", p.ID, "window-size")
	}
	p.Shows("$")
	return p
}

// Panes lists the panes of all windows.
func (r *Rig) Panes() []*Pane {
	out, _ := r.tryTmux("list-panes", "-a", "-F", "#{pane_id}") // No server means no panes.
	var panes []*Pane
	for id := range strings.FieldsSeq(out) {
		panes = append(panes, &Pane{ID: id, r: r})
	}
	return panes
}

// Beside waits for a pane directly to the right of this one, which is where the HUD opens.
func (p *Pane) Beside() *Pane {
	p.r.t.Helper()
	var found *Pane
	p.r.Eventually("a pane beside "+p.ID, func() bool {
		corner := p.Format("#{e|+:#{pane_right},2},#{pane_top}")
		id := p.r.Tmux("list-panes", "-t", p.ID, "-F", "#{pane_id}", "-f", "#{==:#{pane_left}#,#{pane_top},"+strings.Replace(corner, ",", "#,", 1)+"}")
		found = &Pane{ID: id, r: p.r}
		return id != ""
	})
	return found
}

// Format expands a tmux format for the pane.
func (p *Pane) Format(format string) string {
	p.r.t.Helper()
	return p.r.Tmux("display-message", "-p", "-t", p.ID, format)
}

// PID returns the process that the pane was opened with.
func (p *Pane) PID() int {
	p.r.t.Helper()
	pid, err := strconv.Atoi(p.Format("#{pane_pid}"))
	p.r.must(err)
	return pid
}

// Screen returns the visible text, which is empty once the pane has closed.
func (p *Pane) Screen() string {
	out, _ := p.r.tryTmux("capture-pane", "-p", "-t", p.ID)
	return out
}

// Shows waits until all the texts are on the screen at once.
func (p *Pane) Shows(texts ...string) {
	p.r.t.Helper()
	p.r.Eventually(fmt.Sprintf("pane %s to show %q", p.ID, texts), func() bool {
		screen := p.Screen()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// Lacks waits until the pane is drawn with none of the texts.
func (p *Pane) Lacks(texts ...string) {
	p.r.t.Helper()
	p.r.Eventually(fmt.Sprintf("pane %s to lack %q", p.ID, texts), func() bool {
		screen := p.Screen()
		return screen != "" && !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(screen, text) })
	})
}

// Closes waits until the pane is gone.
func (p *Pane) Closes() {
	p.r.t.Helper()
	p.r.Eventually("pane "+p.ID+" to close", func() bool {
		return !slices.ContainsFunc(p.r.Panes(), func(open *Pane) bool { return open.ID == p.ID })
	})
}

// Press sends keys by their tmux names, such as "Escape" or "q".
func (p *Pane) Press(keys ...string) {
	p.r.t.Helper()
	p.r.Tmux(append([]string{"send-keys", "-t", p.ID}, keys...)...)
}

// Type sends text as it stands, and no Enter.
func (p *Pane) Type(text string) {
	p.r.t.Helper()
	p.Press("-l", "--", text)
}

// Run enters a command line at the pane's shell.
func (p *Pane) Run(line string) {
	p.r.t.Helper()
	p.Type(line)
	p.Press("Enter")
}

// Click presses the left button on a text.
func (p *Pane) Click(text string) {
	p.r.t.Helper()
	p.Shows(text)
	before, _, _ := strings.Cut(p.Screen(), text)
	x, y := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])+1, strings.Count(before, "\n")+1
	p.Type(fmt.Sprintf("\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm", x, y))
}

// Client attaches to the rig's session as a user would, and returns what their terminal shows.
func (r *Rig) Client() *Pane {
	r.t.Helper()
	session := r.Tmux("display-message", "-p", "#{session_id}")
	p := r.openShell("new-session", "-d", "-x", "170", "-y", "70")
	p.Run("TMUX= tmux -S " + filepath.Join(r.dir, "tmux") + " attach -t '" + session + "'")
	r.Eventually("the client to attach", func() bool { return r.Tmux("list-clients") != "" })
	return p
}
