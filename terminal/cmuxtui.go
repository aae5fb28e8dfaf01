package terminal

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

// cmuxTUI is the cmux that runs in a terminal, whose commands differ from the app's. Its variables name a terminal,
// which is in a tab of a pane of a screen of a workspace.
type cmuxTUI struct{ defaults }

func (cmuxTUI) name() string { return "cmux-tui" }

func (cmuxTUI) locate(getenv func(string) string) (registry.PaneID, bool) {
	pane := registry.PaneID{Server: getenv("CMUX_TUI_SOCKET"), Pane: getenv("CMUX_TUI_TERMINAL_ID")}
	return pane, pane.Server != "" && pane.Pane != ""
}

// open runs the command in a second tab of the new pane, and closes the first, which holds a shell. The pane is
// always on the right, because after a swap the two have equal widths.
func (c cmuxTUI) open(ctx context.Context, pane registry.PaneID, split Split) error {
	session, err := c.run(ctx, pane, "session", "current", "snapshot")
	terminal := session.Get("terminals.#(id==" + strconv.Quote(pane.Pane) + ")")
	if err != nil || !terminal.Exists() {
		return cmp.Or(err, errors.New("cmux has no such pane"))
	}
	agent := session.Get("tabs.#(id==" + terminal.Get("tab_id").Raw + ").pane_id").Str
	ratio := shareOf(split.Width, terminal.Get("cols").Int()+border)
	opened, err := c.run(ctx, pane, "pane", agent, "split", "--right", "--ratio", formatRatio(ratio))
	if err != nil {
		return err
	}
	opened = opened.Get("value")
	ours := opened.Get("pane_id").Str
	// A split takes the session's focus, which is where a client starts.
	_, focusErr := c.run(ctx, pane, "pane", cmp.Or(session.Get("panes.#(focused==true).id").Str, agent), "focus")
	_, runErr := c.run(ctx, pane, append([]string{"pane", ours, "run", "--on-exit", "close", "--"}, split.Command...)...)
	_, closeErr := c.run(ctx, pane, "terminal", opened.Get("terminal_id").Str, "close")
	return errors.Join(focusErr, runErr, closeErr)
}

// place lets the client size our terminal, which it otherwise does only once that has had the focus. The client knows
// of the terminal only after it has been on its screen.
func (c cmuxTUI) place(ctx context.Context, _ registry.PaneID, _ Split) error {
	const firstPause, longestPause = 20 * time.Millisecond, 3 * time.Second
	ours, _ := c.locate(os.Getenv)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		client, err := c.shownBy(ctx, ours)
		if client != "" {
			_, err = c.run(ctx, ours, "client", client, "sizing", "set", "--terminal", ours.Pane, "--enabled", "true")
		}
		if client != "" || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// focus fails, because each client has a focus of its own. The focus commands move only the session's, and succeed.
func (cmuxTUI) focus(context.Context, registry.PaneID, registry.PaneID) error {
	return errors.New("cmux's TUI lets no program move your focus")
}

func (c cmuxTUI) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	client, err := c.shownBy(ctx, pane)
	return client != "", err
}

// shownBy returns a client that has the terminal on its screen, if there is one. A client gives a size only to those.
func (c cmuxTUI) shownBy(ctx context.Context, pane registry.PaneID) (string, error) {
	clients, err := c.run(ctx, pane, "client", "list")
	for _, client := range clients.Array() {
		for _, size := range client.Get("sizes").Array() {
			if size.Get("terminal_id").Str == pane.Pane && size.Get("cols").Int() > 0 {
				return client.Get("id").Str, nil
			}
		}
	}
	return "", err
}

// notify marks the agent's tab and workspace, and adds the text to cmux's list.
func (c cmuxTUI) notify(ctx context.Context, pane registry.PaneID, _ proc.ID, text string) error {
	_, err := c.run(ctx, pane, "notification", "create", "--title", "agent-hud", "--body", text, "--terminal", pane.Pane)
	return err
}

func (cmuxTUI) run(ctx context.Context, pane registry.PaneID, args ...string) (gjson.Result, error) {
	out, err := runCommand(ctx, "cmux", append([]string{"--socket", pane.Server, "--json"}, args...)...)
	return gjson.Parse(out), err
}
