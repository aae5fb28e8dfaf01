package terminal

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-hud/internal/registry"
)

// lineOption holds the text for the status bar. tmux redraws the bar as soon as an option is set.
const lineOption = "@agent-hud-line"

// The line comes in three lengths, so that it leaves room for the window list of any client.
const (
	narrowOption, wideOption            = lineOption + "-narrow", lineOption + "-wide"
	narrowCells, middleCells, wideCells = 28, 56, 100
	// fittedLine takes the narrow one below 120 columns, and the wide one from 180.
	fittedLine = "#{?#{e|<:#{client_width},120},#{" + narrowOption + "},#{?#{e|<:#{client_width},180},#{" + lineOption + "},#{" + wideOption + "}}}"
)

// StatusLine is the text for the status bar, in each length.
type StatusLine struct{ narrow, middle, wide string }

// FitLine makes a StatusLine with a function that fits the text to a number of cells.
func FitLine(within func(cells int) string) StatusLine {
	return StatusLine{within(narrowCells), within(middleCells), within(wideCells)}
}

// Tmux is a tmux server.
type Tmux struct{ socket string }

// TmuxOf returns the server of a pane, if that is in tmux.
func TmuxOf(pane registry.PaneID) (Tmux, bool) {
	return Tmux{pane.Server}, pane.Kind == tmux{}.name()
}

// SetLine sets the text that the status bar shows.
func (s Tmux) SetLine(ctx context.Context, line StatusLine) error {
	set := func(option, text string) []string { return []string{"set", "-g", "--", option, escapeFormat(text)} }
	return s.runAll(ctx, set(narrowOption, line.narrow), set(wideOption, line.wide), set(lineOption, line.middle))
}

// ShowLine puts the line at the start of status-right, unless the user's status bar has it somewhere.
func (s Tmux) ShowLine(ctx context.Context) error {
	const room = wideCells + 2
	options, err := s.run(ctx, "show", "-g")
	if err != nil || strings.Contains(options, ":"+lineOption) || strings.Contains(options, "{"+lineOption) {
		return err
	}
	right, _ := s.run(ctx, "show", "-gv", "status-right")
	length, _ := s.run(ctx, "show", "-gv", "status-right-length")
	cells, _ := strconv.Atoi(length)
	commands := [][]string{{"set", "-g", "status-right", "#{?" + lineOption + ", " + fittedLine + " ,}" + right}}
	if cells > 0 { // Zero means no limit.
		commands = append(commands, []string{"set", "-g", "status-right-length", strconv.Itoa(min(cells+room, 1<<15-1))})
	}
	return s.runAll(ctx, commands...)
}

// Binding is a shell command for a key that follows the prefix.
type Binding struct {
	// Note describes the key in tmux's list, and identifies the binding later.
	Note string
	// Keys are the candidates, best first.
	Keys    []string
	Command string
	Popup   bool
}

// Bind binds the key that has this binding already, or else the first free one, and returns it.
func (s Tmux) Bind(ctx context.Context, b Binding) (key string, err error) {
	if key, err = s.keyFor(ctx, b); err != nil {
		return "", err
	}
	// run-shell would show output over the agent's screen, so it becomes a message, less what a format would expand.
	script := `said=$(` + b.Command + ` 2>&1 | tr -d '#%'); [ -z "$said" ] || tmux display-message "$said" || :`
	action := []string{"run-shell", "-b", "export TMUX_PANE=#{pane_id}; " + escapeFormat(script)}
	if b.Popup {
		action = []string{"display-popup", "-E", "-w", "90%", "-h", "90%", b.Command}
	}
	return key, s.runAll(ctx, append([]string{"bind", "-N", b.Note, key}, action...))
}

func (s Tmux) keyFor(ctx context.Context, b Binding) (string, error) {
	notes, _ := s.run(ctx, "list-keys", "-N", "-P", "", "-T", "prefix")
	for line := range strings.Lines(notes) {
		if key, note, _ := strings.Cut(strings.TrimSpace(line), " "); strings.TrimSpace(note) == b.Note {
			return key, nil
		}
	}
	bindings, err := s.run(ctx, "list-keys")
	if err != nil {
		return "", err
	}
	free := slices.Clone(b.Keys)
	for line := range strings.Lines(bindings) {
		words := strings.Fields(line)
		if i := slices.Index(words, "-T"); i >= 0 && i+2 < len(words) && words[i+1] == "prefix" {
			free = slices.DeleteFunc(free, func(key string) bool { return key == words[i+2] })
		}
	}
	if len(free) == 0 {
		return "", fmt.Errorf("no key for %q: %s are all bound", b.Note, strings.Join(b.Keys, ", "))
	}
	return free[0], nil
}

func (s Tmux) run(ctx context.Context, args ...string) (string, error) {
	// Without -u, tmux replaces all but ASCII in its output unless the locale is UTF-8.
	out, err := tmux{}.run(ctx, registry.PaneID{Server: s.socket}, append([]string{"-u"}, args...)...)
	return strings.TrimSuffix(out, "\n"), err
}

// runAll runs the commands in one call of tmux.
func (s Tmux) runAll(ctx context.Context, commands ...[]string) error {
	return tmux{}.runAll(ctx, registry.PaneID{Server: s.socket}, commands...)
}

func escapeFormat(text string) string { return strings.ReplaceAll(text, "#", "##") }
