package terminal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

// herdr splits only to the right, and starts a shell in each new pane.
type herdr struct{ defaults }

func (herdr) name() string { return "herdr" }

func (herdr) locate(getenv func(string) string) (registry.PaneID, bool) {
	pane := registry.PaneID{Server: getenv("HERDR_SOCKET_PATH"), Pane: getenv("HERDR_PANE_ID")}
	return pane, pane.Server != "" && pane.Pane != "" && getenv("HERDR_ENV") == "1"
}

func (h herdr) open(ctx context.Context, pane registry.PaneID, split Split) error {
	// A pane that was moved to another workspace has a new id, and the layout knows only that.
	agent, err := h.ask(ctx, pane, "pane", "get", pane.Pane)
	if err != nil {
		return err
	}
	id := agent.Get("pane.pane_id").Str
	layout, err := h.ask(ctx, pane, "pane", "layout", "--pane", id)
	if err != nil {
		return err
	}
	var columns int64
	for _, tile := range layout.Get("layout.panes").Array() {
		if tile.Get("pane_id").Str == id {
			columns = tile.Get("rect.width").Int()
		}
	}
	// A swap brings the user to its tab, so a pane that opens behind their back stays on the right.
	left := split.Left && agent.Get("pane.focused").Bool()
	ratio := shareOf(split.Width, columns)
	if !left {
		ratio = 1 - ratio // It is the left pane's share.
	}
	opened, err := h.ask(ctx, pane, "pane", "split", id, "--direction", "right", "--ratio", formatRatio(ratio), "--no-focus")
	if err != nil {
		return err
	}
	ours := opened.Get("pane.pane_id").Str
	if left {
		// The source keeps the focus.
		_, err = h.run(ctx, pane, "pane", "swap", "--source-pane", id, "--target-pane", ours)
	}
	if err == nil {
		err = runTyped(split.Command, func(line string) error {
			_, err := h.run(ctx, pane, "pane", "run", ours, line)
			return err
		})
	}
	if err != nil {
		_, _ = h.run(ctx, pane, "pane", "close", ours) // Otherwise each prompt would leave one more shell.
	}
	return err
}

// border is the columns that the frame of a pane takes, in herdr and in cmux's TUI.
const border = 2

// shareOf is the part of a pane's columns that a new one with a border needs, between a tenth and a half.
func shareOf(width int, columns int64) float64 {
	return min(max(float64(width+border)/float64(columns), 0.1), 0.5)
}

func formatRatio(ratio float64) string { return strconv.FormatFloat(ratio, 'f', 3, 64) }

func (h herdr) focus(ctx context.Context, pane, from registry.PaneID) error {
	if _, err := h.run(ctx, pane, "agent", "focus", pane.Pane); err != nil || from.Server == pane.Server {
		return err
	}
	return errOtherWindow
}

// visible takes "done" for out of sight, because that is herdr's word for a finish that the user has not seen.
func (h herdr) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	result, err := h.ask(ctx, pane, "pane", "get", pane.Pane)
	return result.Get("pane.focused").Bool() && result.Get("pane.agent_status").Str != "done", err
}

func (h herdr) notify(ctx context.Context, pane registry.PaneID, _ proc.ID, text string) error {
	result, err := h.ask(ctx, pane, "notification", "show", "agent-hud", "--body", text)
	switch reason := result.Get("reason").Str; {
	case err != nil || result.Get("shown").Bool():
		return err
	case reason == "disabled":
		return errors.New("herdr's notifications are off: set delivery under [ui.toast] in its config")
	default:
		return fmt.Errorf("herdr showed no notification: %s", reason)
	}
}

// screen joins wrapped lines, so that a secret that spans two can be recognised.
func (h herdr) screen(ctx context.Context, pane registry.PaneID) (string, error) {
	return h.run(ctx, pane, "pane", "read", pane.Pane, "--source", "recent-unwrapped")
}

// HasSidebar reports whether SetSidebar works for the pane.
func HasSidebar(pane registry.PaneID) bool { return pane.Kind == herdr{}.name() }

// SetSidebar gives values to the rows of herdr's sidebar for a time. An empty one is cleared.
func SetSidebar(ctx context.Context, pane registry.PaneID, values map[string]string, ttl time.Duration) error {
	args := []string{"pane", "report-metadata", pane.Pane, "--source", "agent-hud", "--ttl-ms", strconv.FormatInt(ttl.Milliseconds(), 10)}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] == "" {
			args = append(args, "--clear-token", name)
		} else {
			args = append(args, "--token", name+"="+values[name])
		}
	}
	_, err := herdr{}.run(ctx, pane, args...)
	return err
}

// ask runs a command that answers in JSON, and returns its result.
func (h herdr) ask(ctx context.Context, pane registry.PaneID, args ...string) (gjson.Result, error) {
	out, err := h.run(ctx, pane, args...)
	result := gjson.Get(out, "result")
	if err == nil && !result.Exists() {
		err = errors.New("herdr does not answer")
	}
	return result, err
}

// run selects the server through the environment, because herdr has no option for a socket.
func (herdr) run(ctx context.Context, pane registry.PaneID, args ...string) (string, error) {
	return runCommand(ctx, "env", append([]string{"HERDR_SOCKET_PATH=" + pane.Server, "herdr"}, args...)...)
}
