package terminal

import (
	"cmp"
	"context"
	"errors"
	"slices"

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

// A tuiPlace is where a terminal is, as parts of one snapshot of the session.
type tuiPlace struct{ session, terminal, tab, pane, screen gjson.Result }

func (c cmuxTUI) find(ctx context.Context, pane registry.PaneID) (p tuiPlace, err error) {
	if p.session, err = c.run(ctx, pane, "session", "current", "snapshot"); err != nil {
		return p, err
	}
	byID := func(list, id string) gjson.Result {
		all := p.session.Get(list).Array()
		if i := slices.IndexFunc(all, func(item gjson.Result) bool { return item.Get("id").Str == id }); i >= 0 {
			return all[i]
		}
		err = errors.New("cmux has no such pane")
		return gjson.Result{}
	}
	p.terminal = byID("terminals", pane.Pane)
	p.tab = byID("tabs", p.terminal.Get("tab_id").Str)
	p.pane = byID("panes", p.tab.Get("pane_id").Str)
	p.screen = byID("screens", p.pane.Get("screen_id").Str)
	return p, err
}

// open runs the command in a second tab of the new pane, and closes the first, which holds a shell.
func (c cmuxTUI) open(ctx context.Context, pane registry.PaneID, split Split) error {
	const border = 2
	at, err := c.find(ctx, pane)
	if err != nil {
		return err
	}
	agent, ratio := at.pane.Get("id").Str, shareOf(split.Width+1, at.terminal.Get("cols").Int()+border)
	if split.Left {
		ratio = 1 - ratio // It is the right pane's share.
	}
	opened, err := c.run(ctx, pane, "pane", agent, "split", "--right", "--ratio", formatRatio(ratio))
	if err != nil {
		return err
	}
	opened = opened.Get("value")
	ours := opened.Get("pane_id").Str
	var swapErr error
	if split.Left {
		_, swapErr = c.run(ctx, pane, "pane", agent, "swap", "--other-workspace", opened.Get("workspace_id").Str,
			"--other-screen", opened.Get("screen_id").Str, "--other-pane", ours)
	}
	// A split takes the focus, from whichever screen had it.
	_, focusErr := c.run(ctx, pane, "pane", cmp.Or(at.session.Get("panes.#(focused==true).id").Str, agent), "focus")
	_, runErr := c.run(ctx, pane, append([]string{"pane", ours, "run", "--on-exit", "close", "--"}, split.Command...)...)
	_, closeErr := c.run(ctx, pane, "terminal", opened.Get("terminal_id").Str, "close")
	return errors.Join(swapErr, focusErr, runErr, closeErr)
}

func (c cmuxTUI) focus(ctx context.Context, pane, from registry.PaneID) error {
	at, err := c.find(ctx, pane)
	if err != nil {
		return err
	}
	if _, err := c.run(ctx, pane, "tab", at.tab.Get("id").Str, "focus"); err != nil || from.Server == pane.Server {
		return err
	}
	return errOtherWindow
}

func (c cmuxTUI) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	at, err := c.find(ctx, pane)
	attached := at.session.Get(`clients.#(client_kind=="tui")`).Exists()
	return attached && at.pane.Get("focused").Bool() && at.tab.Get("focused").Bool(), err
}

// notify marks the agent's tab and workspace, and adds the text to cmux's list.
func (c cmuxTUI) notify(ctx context.Context, pane registry.PaneID, _ proc.ID, text string) error {
	_, err := c.run(ctx, pane, "notification", "create", "--title", "agent-hud", "--body", text, "--terminal", pane.Pane)
	return err
}

func (c cmuxTUI) screen(ctx context.Context, pane registry.PaneID) (string, error) {
	read, err := c.run(ctx, pane, "terminal", pane.Pane, "screen", "read")
	return read.Get("text").Str, err
}

func (cmuxTUI) run(ctx context.Context, pane registry.PaneID, args ...string) (gjson.Result, error) {
	out, err := runCommand(ctx, "cmux", append([]string{"--socket", pane.Server, "--json"}, args...)...)
	return gjson.Parse(out), err
}
