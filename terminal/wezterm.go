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

// open waits for the user to be in the agent's pane, since the split takes the focus and hands it to that pane.
func (w wezterm) open(ctx context.Context, pane registry.PaneID, split Split) error {
	idle, _ := w.idleByFocusedPane(ctx, pane) // If WezTerm does not answer, the split says so.
	if _, focused := idle[pane.Pane]; !focused && len(idle) > 0 {
		return ErrNotFocused
	}
	args := []string{"split-pane", "--pane-id", pane.Pane, "--" + split.side(), "--cells", strconv.Itoa(split.Width), "--"}
	if _, err := w.run(ctx, pane, slices.Concat(args, split.Command)...); err != nil {
		return err
	}
	return w.focus(ctx, pane, pane)
}

func (w wezterm) focus(ctx context.Context, pane, _ registry.PaneID) error {
	_, err := w.run(ctx, pane, "activate-pane", "--pane-id", pane.Pane)
	return err
}

// visible also asks for recent input, because WezTerm names the last focused pane even while another app is in front.
func (w wezterm) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	idle, err := w.idleByFocusedPane(ctx, pane)
	seconds, focused := idle[pane.Pane]
	return focused && seconds < int64(recentInput.Seconds()), err
}

// idleByFocusedPane gives the panes that clients focused last, each with the seconds since that client's last input.
func (w wezterm) idleByFocusedPane(ctx context.Context, pane registry.PaneID) (map[string]int64, error) {
	clients, err := w.run(ctx, pane, "list-clients", "--format", "json")
	idle := map[string]int64{}
	for _, client := range gjson.Parse(clients).Array() {
		id, seconds := client.Get("focused_pane_id"), client.Get("idle_time.secs")
		if least, listed := idle[id.Raw]; id.Type == gjson.Number && seconds.Exists() && (!listed || seconds.Int() < least) {
			idle[id.Raw] = seconds.Int()
		}
	}
	return idle, err
}

// run selects the instance through the environment, because wezterm has no option for it.
func (wezterm) run(ctx context.Context, pane registry.PaneID, args ...string) (string, error) {
	return runCommand(ctx, "env", append([]string{"WEZTERM_UNIX_SOCKET=" + pane.Server, "wezterm", "cli"}, args...)...)
}
