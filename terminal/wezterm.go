package terminal

import (
	"context"
	"slices"
	"strconv"

	"agent-hud/internal/registry"

	"github.com/tidwall/gjson"
)

type wezterm struct{ plain }

func (wezterm) name() string { return "wezterm" }

func (wezterm) locate(getenv func(string) string) (registry.PaneID, bool) {
	spot := registry.PaneID{Server: getenv("WEZTERM_UNIX_SOCKET"), Pane: getenv("WEZTERM_PANE")}
	return spot, spot.Server != "" && spot.Pane != "" && getenv("TERM_PROGRAM") == "WezTerm"
}

func (w wezterm) open(ctx context.Context, spot registry.PaneID, split Split) error {
	side := "--right"
	if split.Left {
		side = "--left"
	}
	args := []string{"split-pane", "--pane-id", spot.Pane, side, "--cells", strconv.Itoa(split.Width), "--"}
	if _, err := w.ask(ctx, spot, slices.Concat(args, split.Command)...); err != nil {
		return err
	}
	return w.focus(ctx, spot, spot)
}

func (w wezterm) focus(ctx context.Context, spot, _ registry.PaneID) error {
	_, err := w.ask(ctx, spot, "activate-pane", "--pane-id", spot.Pane)
	return err
}

func (w wezterm) inSight(ctx context.Context, spot registry.PaneID) (bool, error) {
	clients, err := w.ask(ctx, spot, "list-clients", "--format", "json")
	focused := gjson.Get(clients, "#.focused_pane_id").Array()
	return slices.ContainsFunc(focused, func(id gjson.Result) bool { return id.Raw == spot.Pane }), err
}

// ask names the instance by a variable, as there is no option for it.
func (wezterm) ask(ctx context.Context, spot registry.PaneID, args ...string) (string, error) {
	return ask(ctx, "env", append([]string{"WEZTERM_UNIX_SOCKET=" + spot.Server, "wezterm", "cli"}, args...)...)
}
