package terminal

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"agent-hud/internal/registry"

	"github.com/tidwall/gjson"
)

// kitty calls a pane a window. It takes commands only where the person has given it a socket.
type kitty struct{ plain }

func (kitty) name() string { return "kitty" }

// locate asks for TERM too, as an editor that was started from kitty passes on the rest.
func (kitty) locate(getenv func(string) string) (registry.PaneID, bool) {
	spot := registry.PaneID{Server: getenv("KITTY_LISTEN_ON"), Instance: getenv("KITTY_PID"), Pane: getenv("KITTY_WINDOW_ID")}
	return spot, spot.Server != "" && spot.Pane != "" && strings.Contains(getenv("TERM"), "kitty")
}

func (k kitty) open(ctx context.Context, spot registry.PaneID, split Split) error {
	_, tab, err := k.find(ctx, spot)
	if err != nil {
		return err
	}
	// The default layout would put the pane below. With one window there is no arrangement to spoil.
	if tab.Get("windows.#").Int() == 1 && tab.Get("layout").Str != "splits" {
		_, _ = k.ask(ctx, spot, "goto-layout", "--match", "window_id:"+spot.Pane, "splits") // It may not be enabled.
	}
	location := "vsplit"
	if split.Left {
		location = "before"
	}
	launch := []string{"launch", "--match", "window_id:" + spot.Pane, "--location", location, "--keep-focus", "--title", "agent-hud"}
	_, err = k.ask(ctx, spot, slices.Concat(launch, split.Command)...)
	return err
}

func (k kitty) settle(ctx context.Context, spot registry.PaneID, split Split) error {
	return narrow(split.Width, func(excess int) error {
		// By halves, as kitty overshoots. A layout with no widths refuses, which is no fault.
		_, _ = k.ask(ctx, spot, "resize-window", "--match", "id:"+spot.Pane, "--axis", "horizontal", "--increment", strconv.Itoa((excess+1)/2))
		return nil
	})
}

func (k kitty) focus(ctx context.Context, spot, _ registry.PaneID) error {
	_, err := k.ask(ctx, spot, "focus-window", "--match", "id:"+spot.Pane)
	return err
}

func (k kitty) inSight(ctx context.Context, spot registry.PaneID) (bool, error) {
	frame, tab, err := k.find(ctx, spot)
	return frame.Get("is_focused").Bool() && tab.Get("is_focused").Bool(), err
}

// find gives the desktop's window and the tab that hold the spot.
func (k kitty) find(ctx context.Context, spot registry.PaneID) (frame, tab gjson.Result, err error) {
	tree, err := k.ask(ctx, spot, "ls")
	for _, frame := range gjson.Parse(tree).Array() {
		for _, tab := range frame.Get("tabs").Array() {
			if slices.ContainsFunc(tab.Get("windows.#.id").Array(), func(id gjson.Result) bool { return id.Raw == spot.Pane }) {
				return frame, tab, nil
			}
		}
	}
	return frame, tab, err
}

func (kitty) ask(ctx context.Context, spot registry.PaneID, args ...string) (string, error) {
	return ask(ctx, "kitty", append([]string{"@", "--to", spot.Server}, args...)...)
}
