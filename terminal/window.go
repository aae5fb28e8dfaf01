package terminal

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// This file reads and changes the layout of windows. Only tmux tells enough for that.

const (
	// ownerOption marks a pane of ours. It holds the pid, so that it does not pass to a program respawned there, and
	// the state directory's key, since a pane knows only the agents of its own directory.
	ownerOption = "@agent-hud-pane"
	// ourPIDs is a format for the processes of our panes in one window.
	ourPIDs = "#{P:#{?pane_dead,,#{?#{m:#{pane_pid}-*,#{" + ownerOption + "}},#{pane_pid} ,}}}"
	// wakeScript sends them SIGWINCH, which does no harm to a pane that is still starting. It must not fail, or tmux
	// would say so over the user's pane.
	wakeScript = "kill -WINCH " + ourPIDs + " 2>/dev/null || true"
)

// layoutHooks are set globally, because a window's own hook would hide the user's global ones.
var layoutHooks = []string{"window-pane-changed[74]", "window-layout-changed[74]"}

// Tile is a pane and its place in a window.
type Tile struct {
	ID                        registry.PaneID
	Window                    string
	Width, Height             int
	WindowWidth, WindowHeight int
	// Active has the window's focus, and Last had it before.
	Active, Last bool
	// Zoomed is set if any pane of the window is zoomed.
	Zoomed bool
	Ours   bool
}

// Layout is a list of panes.
type Layout []Tile

// Find returns the tile of a pane.
func (l Layout) Find(pane registry.PaneID) (Tile, bool) {
	if i := slices.IndexFunc(l, func(t Tile) bool { return t.ID == pane }); i >= 0 {
		return l[i], true
	}
	return Tile{}, false
}

// Around returns the panes that share a window with this one, itself included.
func (l Layout) Around(pane registry.PaneID) Layout {
	tile, _ := l.Find(pane)
	return slices.DeleteFunc(slices.Clone(l), func(t Tile) bool { return t.Window != tile.Window })
}

// HasOurs reports that one of the panes is ours.
func (l Layout) HasOurs() bool { return slices.ContainsFunc(l, func(t Tile) bool { return t.Ours }) }

// HasLayout reports whether the functions of this file work for the pane's terminal.
func HasLayout(pane registry.PaneID) bool { return pane.Kind == tmux{}.name() }

// ReadLayout lists the live panes of every window on the pane's server.
func ReadLayout(ctx context.Context, pane registry.PaneID) (Layout, error) {
	format := "#{pane_id} #{window_id} #{pane_width} #{pane_height} #{window_width} #{window_height} " +
		"#{pane_active} #{pane_last} #{window_zoomed_flag} #{==:#{" + ownerOption + "}," + ownerMark() + "} #{pane_dead}"
	out, err := tmux{}.run(ctx, pane, "list-panes", "-a", "-F", format)
	if err != nil {
		return nil, err
	}
	var layout Layout
	for line := range strings.Lines(out) {
		t, dead := Tile{ID: pane}, false
		if _, err := fmt.Sscan(line, &t.ID.Pane, &t.Window, &t.Width, &t.Height, &t.WindowWidth, &t.WindowHeight,
			&t.Active, &t.Last, &t.Zoomed, &t.Ours, &dead); err != nil {
			return nil, fmt.Errorf("tmux listed a pane as %q: %w", line, err)
		}
		// A window is listed once for each session that has it.
		if _, repeated := layout.Find(t.ID); !dead && !repeated {
			layout = append(layout, t)
		}
	}
	return layout, nil
}

func ownerMark() string { return "#{pane_pid}-" + store.Key(store.Path()) }

// markOurs also has the pane close when its program ends, whatever the user has chosen for other panes.
func (t tmux) markOurs(ctx context.Context, pane registry.PaneID) error {
	return t.runAll(ctx, pane,
		[]string{"set-option", "-p", "-F", "-t", pane.Pane, ownerOption, ownerMark()},
		[]string{"set-option", "-p", "-t", pane.Pane, "remain-on-exit", "off"})
}

// WatchLayout has SIGWINCH sent to our pane whenever the focus or the layout of its window changes.
func WatchLayout(ctx context.Context, own registry.PaneID) error {
	if err := (tmux{}).markOurs(ctx, own); err != nil {
		return err
	}
	var commands [][]string
	for _, hook := range layoutHooks {
		commands = append(commands, []string{"set-hook", "-g", hook, `if-shell -F '` + ourPIDs + `' "run-shell -b '` + wakeScript + `'"`})
	}
	return tmux{}.runAll(ctx, own, commands...)
}

// UnwatchLayout undoes WatchLayout. The last of our panes removes the hooks.
func UnwatchLayout(ctx context.Context, own registry.PaneID) {
	// Either fails if the pane or the server has gone, which leaves nothing to undo.
	_, _ = tmux{}.run(ctx, own, "set-option", "-p", "-u", "-t", own.Pane, ownerOption)
	_, _ = tmux{}.run(ctx, own, "if-shell", "-F", "#{S:#{W:"+ourPIDs+"}}", "", "set-hook -gu "+strings.Join(layoutHooks, " ; set-hook -gu "))
}

// Wake makes our pane in this pane's window read the layout again.
func Wake(ctx context.Context, pane registry.PaneID) error {
	_, err := tmux{}.run(ctx, pane, "run-shell", "-b", "-t", pane.Pane, wakeScript)
	return err
}

// Move puts our pane beside another, in any window. The focus stays where it is.
func Move(ctx context.Context, own, beside Tile, split Split) error {
	command := "join-pane -s " + own.ID.Pane + " " + strings.Join(splitFlags(beside.ID, split), " ")
	if own.Active && own.Window == beside.Window {
		command += " ; select-pane -t " + own.ID.Pane
	}
	return unlessZoomed(ctx, beside.ID, command)
}

// Resize gives our pane the size of the split.
func Resize(ctx context.Context, own registry.PaneID, split Split) error {
	size := "-x " + strconv.Itoa(split.Width)
	if split.Rows > 0 {
		size = "-y " + strconv.Itoa(split.Rows)
	}
	return unlessZoomed(ctx, own, "resize-pane -t "+own.Pane+" "+size)
}

// CloseBehindZoom closes our pane if another's zoom hides it, and zooms that one again: tmux ends a zoom whenever a
// pane of the window closes.
func CloseBehindZoom(ctx context.Context, window Layout) error {
	ours := slices.IndexFunc(window, func(t Tile) bool { return t.Ours })
	zoomed := slices.IndexFunc(window, func(t Tile) bool { return t.Zoomed && t.Active })
	if ours < 0 || zoomed < 0 || ours == zoomed {
		return nil
	}
	return tmux{}.runAll(ctx, window[ours].ID,
		[]string{"kill-pane", "-t", window[ours].ID.Pane},
		[]string{"resize-pane", "-Z", "-t", window[zoomed].ID.Pane})
}

// unlessZoomed runs a command that would end a zoom. tmux makes the check, so that no zoom can begin in between.
func unlessZoomed(ctx context.Context, pane registry.PaneID, command string) error {
	_, err := tmux{}.run(ctx, pane, "if-shell", "-F", "-t", pane.Pane, "#{window_zoomed_flag}", "", command)
	return err
}
