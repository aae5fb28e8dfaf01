package terminal

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"agent-hud/internal/registry"
	"agent-hud/internal/version"

	"github.com/tidwall/gjson"
)

// kitty calls a pane a window. It accepts commands only if the user has configured a socket for them.
type kitty struct{ defaults }

func (kitty) name() string { return "kitty" }

// locate also checks TERM, because an editor started from kitty passes the other variables to its own terminal.
func (kitty) locate(getenv func(string) string) (registry.PaneID, bool) {
	pane := registry.PaneID{Server: getenv("KITTY_LISTEN_ON"), Instance: getenv("KITTY_PID"), Pane: getenv("KITTY_WINDOW_ID")}
	return pane, pane.Server != "" && pane.Pane != "" && strings.Contains(getenv("TERM"), "kitty")
}

func (k kitty) open(ctx context.Context, pane registry.PaneID, split Split) error {
	_, tab, err := k.find(ctx, pane)
	if err != nil {
		return err
	}
	// The default layout would put the pane below. Changing it is harmless while the tab has one window.
	alone, splits := tab.Get("windows.#").Int() == 1, tab.Get("layout").Str == "splits"
	if alone && !splits {
		_, err := k.run(ctx, pane, "goto-layout", "--match", "window_id:"+pane.Pane, "splits")
		splits = err == nil // It may not be enabled.
	}
	location := "vsplit"
	if split.Left {
		location = "before"
	}
	launch := []string{"launch", "--match", "window_id:" + pane.Pane, "--location", location, "--keep-focus", "--title", "agent-hud"}
	installed := installedVersion(ctx, "kitty")
	// Without --next-to, kitty splits the tab's active window.
	byID := !version.Older(installed, "0.40")
	if byID {
		launch = append(launch, "--next-to", "id:"+pane.Pane)
	}
	// In the splits layout, the bias is the new window's share of the old. It is rounded up, as place can only shrink.
	whole := int(tab.Get("windows.#(id==" + pane.Pane + ").columns").Int())
	if !version.Older(installed, "0.36") && splits && (byID || alone) && whole > 0 {
		launch = append(launch, "--bias", strconv.Itoa(min((100*split.Width+whole-1)/whole, 50)))
	}
	_, err = k.run(ctx, pane, slices.Concat(launch, split.Command)...)
	return err
}

func (k kitty) place(ctx context.Context, pane registry.PaneID, split Split) error {
	return shrinkTo(split.Width, func(excess int) error {
		// Ask for half, because kitty overshoots. Some layouts cannot be resized, so ignore errors.
		_, _ = k.run(ctx, pane, "resize-window", "--match", "id:"+pane.Pane, "--axis", "horizontal", "--increment", strconv.Itoa((excess+1)/2))
		return nil
	})
}

func (k kitty) focus(ctx context.Context, pane, _ registry.PaneID) error {
	_, err := k.run(ctx, pane, "focus-window", "--match", "id:"+pane.Pane)
	return err
}

func (k kitty) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	osWindow, tab, err := k.find(ctx, pane)
	return osWindow.Get("is_focused").Bool() && tab.Get("is_focused").Bool(), err
}

// find returns the desktop window and the tab that hold the pane.
func (k kitty) find(ctx context.Context, pane registry.PaneID) (osWindow, tab gjson.Result, err error) {
	tree, err := k.run(ctx, pane, "ls")
	for _, osWindow := range gjson.Parse(tree).Array() {
		for _, tab := range osWindow.Get("tabs").Array() {
			if slices.ContainsFunc(tab.Get("windows.#.id").Array(), func(id gjson.Result) bool { return id.Raw == pane.Pane }) {
				return osWindow, tab, nil
			}
		}
	}
	return osWindow, tab, err
}

func (kitty) run(ctx context.Context, pane registry.PaneID, args ...string) (string, error) {
	return runCommand(ctx, "kitty", append([]string{"@", "--to", pane.Server}, args...)...)
}
