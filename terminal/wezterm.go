package terminal

import (
	"context"
	"slices"
	"strconv"

	"agent-hud/internal/registry"

	"github.com/tidwall/gjson"
)

type wezterm struct{ defaults }

func (wezterm) name() string { return "wezterm" }

func (wezterm) locate(getenv func(string) string) (registry.PaneID, bool) {
	pane := registry.PaneID{Server: getenv("WEZTERM_UNIX_SOCKET"), Pane: getenv("WEZTERM_PANE")}
	return pane, pane.Server != "" && pane.Pane != "" && getenv("TERM_PROGRAM") == "WezTerm"
}

func (w wezterm) open(ctx context.Context, pane registry.PaneID, split Split) error {
	side := "--right"
	if split.Left {
		side = "--left"
	}
	args := []string{"split-pane", "--pane-id", pane.Pane, side, "--cells", strconv.Itoa(split.Width), "--"}
	if _, err := w.run(ctx, pane, slices.Concat(args, split.Command)...); err != nil {
		return err
	}
	return w.focus(ctx, pane, pane)
}

func (w wezterm) focus(ctx context.Context, pane, _ registry.PaneID) error {
	_, err := w.run(ctx, pane, "activate-pane", "--pane-id", pane.Pane)
	return err
}

func (w wezterm) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	clients, err := w.run(ctx, pane, "list-clients", "--format", "json")
	focused := gjson.Get(clients, "#.focused_pane_id").Array()
	return slices.ContainsFunc(focused, func(id gjson.Result) bool { return id.Raw == pane.Pane }), err
}

// run selects the instance through the environment, because wezterm has no option for it.
func (wezterm) run(ctx context.Context, pane registry.PaneID, args ...string) (string, error) {
	return runCommand(ctx, "env", append([]string{"WEZTERM_UNIX_SOCKET=" + pane.Server, "wezterm", "cli"}, args...)...)
}
