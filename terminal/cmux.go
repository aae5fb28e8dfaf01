package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/internal/registry"
)

// cmux is the macOS app. It calls a terminal a surface, and looks for one only within a workspace, which is kept as
// the PaneID's Instance. Notifications go through the agent's terminal, which needs no access to the socket.
type cmux struct{ defaults }

func (cmux) name() string { return "cmux" }

// locate also checks TERM_PROGRAM, because an editor started from cmux passes the other variables to its own terminal.
func (cmux) locate(getenv func(string) string) (registry.PaneID, bool) {
	pane := registry.PaneID{Server: getenv("CMUX_SOCKET_PATH"), Instance: getenv("CMUX_WORKSPACE_ID"), Pane: getenv("CMUX_SURFACE_ID")}
	return pane, pane.Server != "" && pane.Instance != "" && pane.Pane != "" && getenv("TERM_PROGRAM") == "ghostty"
}

// open types the command with send, because only recent versions of new-split take one.
func (c cmux) open(ctx context.Context, pane registry.PaneID, split Split) error {
	opened, err := c.ask(ctx, pane, "new-split", split.side(), "--surface", pane.Pane)
	if err != nil {
		return err
	}
	ours := opened.Get("surface_id").Str
	if ours == "" {
		return errors.New("cmux did not name the new pane") // With no name, send would type into the agent.
	}
	err = runTyped(split.Command, func(line string) error {
		_, err := c.run(ctx, pane, "send", "--surface", ours, line+`\n`)
		return err
	})
	if err != nil {
		_, _ = c.run(ctx, pane, "close-surface", "--surface", ours) // Otherwise each prompt would leave one more shell.
	}
	return err
}

// place widens the agent's pane, since a split is always in half.
func (c cmux) place(ctx context.Context, pane registry.PaneID, split Split) error {
	const pointsPerColumn = 7 // of a small font, so that a step does not go too far
	towards := "-R"
	if split.Left {
		towards = "-L"
	}
	identity, err := c.ask(ctx, pane, "identify", "--surface", pane.Pane)
	agent := identity.Get("caller.pane_id").Str
	if agent == "" {
		return err
	}
	return shrinkTo(split.Width, func(excess int) error {
		_, err := c.run(ctx, pane, "resize-pane", "--pane", agent, towards, "--amount", strconv.Itoa(excess*pointsPerColumn))
		return err
	})
}

// focus selects the workspace first, because focus-panel may do only that if another one is on show.
func (c cmux) focus(ctx context.Context, pane, from registry.PaneID) error {
	if _, err := c.run(ctx, pane, "select-workspace"); err != nil {
		return err
	}
	if _, err := c.run(ctx, pane, "focus-panel", "--panel", pane.Pane); err != nil || from.Server == pane.Server {
		return err
	}
	return errOtherWindow
}

func (c cmux) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	identity, err := c.ask(ctx, pane, "identify", "--surface", pane.Pane)
	return strings.EqualFold(identity.Get("focused.surface_id").Str, pane.Pane), err
}

// ask runs a command for its answer in JSON, which names things as the variables do.
func (c cmux) ask(ctx context.Context, pane registry.PaneID, command string, args ...string) (gjson.Result, error) {
	out, err := c.runWith(ctx, pane, []string{"--json", "--id-format", "uuids"}, command, args)
	return gjson.Parse(out), err
}

func (c cmux) run(ctx context.Context, pane registry.PaneID, command string, args ...string) (string, error) {
	return c.runWith(ctx, pane, nil, command, args)
}

// runWith explains a refusal. By default cmux admits only its descendants and, in newer versions, processes that have
// inherited a pane's variables. Our detached processes are not descendants.
func (cmux) runWith(ctx context.Context, pane registry.PaneID, options []string, command string, args []string) (string, error) {
	words := slices.Concat([]string{"--socket", pane.Server}, options, []string{command}, args, []string{"--workspace", pane.Instance})
	out, err := runCommand(ctx, "cmux", words...)
	if err != nil && strings.Contains(err.Error(), "Access denied") {
		err = fmt.Errorf("%w; update cmux, or set its automation.socketControlMode to \"automation\" and restart it", err)
	}
	return out, err
}
