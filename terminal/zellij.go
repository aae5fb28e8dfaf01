package terminal

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"agent-hud/internal/registry"
)

// zellij acts only on the pane that has the focus, and can name no other.
type zellij struct{ plain }

func (zellij) name() string { return "zellij" }

func (zellij) locate(getenv func(string) string) (registry.PaneID, bool) {
	session, pane := getenv("ZELLIJ_SESSION_NAME"), getenv("ZELLIJ_PANE_ID")
	return registry.PaneID{Server: session, Pane: "terminal_" + pane}, session != "" && pane != ""
}

func (z zellij) open(ctx context.Context, spot registry.PaneID, split Split) error {
	if focused, err := z.inSight(ctx, spot); err != nil {
		return err
	} else if !focused {
		return ErrNotFocused
	}
	return z.act(ctx, spot, slices.Concat([]string{"new-pane", "--direction", "right", "--close-on-exit", "--name", "agent-hud", "--"}, split.Command)...)
}

// settle hands the focus back first, and then widens the agent's pane.
func (z zellij) settle(ctx context.Context, spot registry.PaneID, split Split) error {
	if focused, err := z.gainsFocus(ctx, CurrentPane(os.Getenv)); !focused {
		return err
	}
	toAgent, toPane := "left", "right"
	if split.Left {
		toAgent, toPane = toPane, toAgent
		if err := z.act(ctx, spot, "move-pane", "left"); err != nil {
			return err
		}
	}
	if err := z.act(ctx, spot, "move-focus", toAgent); err != nil {
		return err
	}
	return narrow(split.Width, func(int) error {
		if focused, err := z.gainsFocus(ctx, spot); !focused {
			return err
		}
		return z.act(ctx, spot, "resize", "increase", toPane)
	})
}

// gainsFocus waits a little, since a command may return before Zellij has acted on it.
func (z zellij) gainsFocus(ctx context.Context, spot registry.PaneID) (focused bool, err error) {
	const tries, pause = 20, 50 * time.Millisecond
	for range tries {
		if focused, err = z.inSight(ctx, spot); focused || err != nil {
			break
		}
		time.Sleep(pause)
	}
	return focused, err
}

// focus goes through the panes of each tab until it is there, or back where it began.
func (z zellij) focus(ctx context.Context, spot, from registry.PaneID) error {
	if from.Server != spot.Server {
		return errElsewhere
	}
	var visited []string
	for changedTab := false; ; {
		focused, err := z.focused(ctx, spot)
		if err != nil || len(focused) == 0 || slices.Contains(focused, spot.Pane) {
			return err
		}
		move := "focus-next-pane"
		switch {
		case !slices.Contains(visited, focused[0]):
			visited, changedTab = append(visited, focused[0]), false
		case changedTab:
			return errors.New("zellij cannot reach that agent's pane")
		default:
			move, changedTab = "go-to-next-tab", true
		}
		if err := z.act(ctx, spot, move); err != nil {
			return err
		}
	}
}

func (z zellij) inSight(ctx context.Context, spot registry.PaneID) (bool, error) {
	focused, err := z.focused(ctx, spot)
	return slices.Contains(focused, spot.Pane), err
}

// focused lists the pane of each client.
func (z zellij) focused(ctx context.Context, spot registry.PaneID) (panes []string, err error) {
	table, err := z.insist(ctx, spot, "CLIENT_ID", "list-clients")
	_, rows, _ := strings.Cut(table, "\n")
	for row := range strings.Lines(rows) {
		if cells := strings.Fields(row); len(cells) > 1 {
			panes = append(panes, cells[1])
		}
	}
	return panes, err
}

func (z zellij) act(ctx context.Context, spot registry.PaneID, args ...string) error {
	_, err := z.insist(ctx, spot, "", args...)
	return err
}

var (
	sessionDenied = regexp.MustCompile(`no active session|Session '.*' not found`)
	sessionsList  = regexp.MustCompile(`^[^\n]* \[Created `)
)

// insist runs an action until its answer starts with the heading. Of two commands that overlap, one may
// lose its answer, or be told that its session does not exist: with a failure, or with a list of
// the others and success. An action so denied was not done, which makes it safe to repeat.
func (zellij) insist(ctx context.Context, spot registry.PaneID, heading string, args ...string) (answer string, err error) {
	const tries, longestPause = 12, 100 * time.Millisecond
	for range tries {
		answer, err = ask(ctx, "zellij", append([]string{"--session", spot.Server, "action"}, args...)...)
		if err != nil && !sessionDenied.MatchString(err.Error()) {
			return "", err
		}
		if err == nil && strings.HasPrefix(answer, heading) && !sessionsList.MatchString(answer) {
			return answer, nil
		}
		time.Sleep(rand.N(longestPause)) // Panes that collided once must not again.
	}
	return "", cmp.Or(err, errors.New("zellij does not answer"))
}
