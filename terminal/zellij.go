package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/version"
)

// zellij's commands can name a pane from 0.44.1. Before that they act on the focused one, so the focus has to move.
type zellij struct{ defaults }

// zellijAbilities is what the installed version can do.
type zellijAbilities struct{ paneIDs, openUnfocused bool }

func (zellij) abilities(ctx context.Context) zellijAbilities {
	installed := installedVersion(ctx, "zellij")
	return zellijAbilities{paneIDs: !version.Older(installed, "0.44.1"), openUnfocused: !version.Older(installed, "0.45")}
}

func (zellij) name() string { return "zellij" }

func (zellij) locate(getenv func(string) string) (registry.PaneID, bool) {
	session, pane := getenv("ZELLIJ_SESSION_NAME"), getenv("ZELLIJ_PANE_ID")
	return registry.PaneID{Server: session, Pane: "terminal_" + pane}, session != "" && pane != ""
}

func (z zellij) open(ctx context.Context, pane registry.PaneID, split Split) error {
	args := []string{"new-pane", "--direction", "right", "--close-on-exit", "--name", "agent-hud"}
	if z.abilities(ctx).openUnfocused {
		args = append(args, "--no-focus")
	} else if focused, err := z.visible(ctx, pane); err != nil {
		return err
	} else if !focused {
		return ErrNotFocused
	}
	return z.action(ctx, pane, slices.Concat(args, []string{"--"}, split.Command)...)
}

// place returns the focus to the agent's pane first, and then widens that pane.
func (z zellij) place(ctx context.Context, pane registry.PaneID, split Split) error {
	own, can := CurrentPane(os.Getenv), z.abilities(ctx)
	if !can.paneIDs {
		return z.placeByFocus(ctx, own, pane, split)
	}
	if !can.openUnfocused {
		if taken, _ := z.waitForFocus(ctx, own); taken {
			if err := z.action(ctx, pane, "focus-pane-id", pane.Pane); err != nil {
				return err
			}
		}
	}
	if split.Left {
		if err := z.action(ctx, pane, "move-pane", "--pane-id", own.Pane, "left"); err != nil {
			return err
		}
	}
	return shrinkTo(split.Width, func(int) error {
		return z.action(ctx, pane, "resize", "--pane-id", pane.Pane, "increase", split.side())
	})
}

func (z zellij) placeByFocus(ctx context.Context, own, pane registry.PaneID, split Split) error {
	if focused, err := z.waitForFocus(ctx, own); !focused {
		return err
	}
	toAgent := "left"
	if split.Left {
		toAgent = "right"
		if err := z.action(ctx, pane, "move-pane", "left"); err != nil {
			return err
		}
	}
	if err := z.action(ctx, pane, "move-focus", toAgent); err != nil {
		return err
	}
	return shrinkTo(split.Width, func(int) error {
		if focused, err := z.waitForFocus(ctx, pane); !focused {
			return err
		}
		return z.action(ctx, pane, "resize", "increase", split.side())
	})
}

// waitForFocus polls briefly, because a command may return before Zellij has acted on it.
func (z zellij) waitForFocus(ctx context.Context, pane registry.PaneID) (focused bool, err error) {
	const tries, pause = 20, 50 * time.Millisecond
	for range tries {
		if focused, err = z.visible(ctx, pane); focused || err != nil {
			break
		}
		time.Sleep(pause)
	}
	return focused, err
}

func (z zellij) focus(ctx context.Context, pane, from registry.PaneID) error {
	if from.Server != pane.Server {
		return errOtherWindow
	}
	if !z.abilities(ctx).paneIDs {
		return z.cycleTo(ctx, pane)
	}
	// Zellij refuses to focus a pane that has the focus.
	if focused, err := z.visible(ctx, pane); focused || err != nil {
		return err
	}
	return z.action(ctx, pane, "focus-pane-id", pane.Pane)
}

// cycleTo goes through the panes of each tab until it reaches the pane or is back where it began.
func (z zellij) cycleTo(ctx context.Context, pane registry.PaneID) error {
	var visited []string
	for changedTab := false; ; {
		focused, err := z.focusedPanes(ctx, pane)
		if err != nil || len(focused) == 0 || slices.Contains(focused, pane.Pane) {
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
		if err := z.action(ctx, pane, move); err != nil {
			return err
		}
	}
}

func (z zellij) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	focused, err := z.focusedPanes(ctx, pane)
	return slices.Contains(focused, pane.Pane), err
}

// notify goes through the pane that has the focus, because Zellij holds back the bell of a tab that is not shown.
func (z zellij) notify(ctx context.Context, pane registry.PaneID, agent proc.ID, text string) error {
	focused, _ := z.focusedPanes(ctx, pane)
	shell, _ := agent.Leader()
	for _, sibling := range siblings(ctx, shell) {
		if its, ok := z.locate(sibling.Getenv()); ok && its.Server == pane.Server && slices.Contains(focused, its.Pane) {
			return z.defaults.notify(ctx, pane, sibling, text)
		}
	}
	return z.defaults.notify(ctx, pane, agent, text)
}

// siblings lists the children of a process's parent. For the shell of a pane, those are the programs of all the panes.
func siblings(ctx context.Context, of proc.ID) (found []proc.ID) {
	table, _ := runCommand(ctx, "ps", "-A", "-o", "pid=", "-o", "ppid=")
	parents := map[int]int{}
	for row := range strings.Lines(table) {
		var pid, parent int
		if _, err := fmt.Sscan(row, &pid, &parent); err == nil {
			parents[pid] = parent
		}
	}
	for pid, parent := range parents {
		if parent == 0 || parent != parents[of.PID] {
			continue
		}
		if sibling, err := proc.Of(pid); err == nil {
			found = append(found, sibling)
		}
	}
	return found
}

// focusedPanes lists the focused pane of each client.
func (z zellij) focusedPanes(ctx context.Context, pane registry.PaneID) (panes []string, err error) {
	table, err := z.retryAction(ctx, pane, "CLIENT_ID", "list-clients")
	_, rows, _ := strings.Cut(table, "\n")
	for row := range strings.Lines(rows) {
		if cells := strings.Fields(row); len(cells) > 1 {
			panes = append(panes, cells[1])
		}
	}
	return panes, err
}

func (z zellij) action(ctx context.Context, pane registry.PaneID, args ...string) error {
	_, err := z.retryAction(ctx, pane, "", args...)
	return err
}

// retryAction runs an action until its output starts with heading. When two commands overlap, Zellij may drop the
// output of one, or tell it that its session does not exist, either as an error or as a list of the other sessions.
// Such an action was not done, so it is safe to repeat.
func (zellij) retryAction(ctx context.Context, pane registry.PaneID, heading string, args ...string) (output string, err error) {
	const tries, longestPause = 12, 100 * time.Millisecond
	// Not at package level, where every hook would compile them.
	sessionNotFound := regexp.MustCompile(`no active session|Session '.*' not found`)
	sessionsList := regexp.MustCompile(`^[^\n]* \[Created `)
	command := append([]string{"zellij", "--session", pane.Server, "action"}, args...)
	if args[0] == "new-pane" { // With --no-focus it splits the caller's pane, and the caller may be in another.
		command = append([]string{"env", "ZELLIJ_PANE_ID=" + strings.TrimPrefix(pane.Pane, "terminal_")}, command...)
	}
	for range tries {
		output, err = runCommand(ctx, command[0], command[1:]...)
		if err != nil && !sessionNotFound.MatchString(err.Error()) {
			return "", err
		}
		if err == nil && strings.HasPrefix(output, heading) && !sessionsList.MatchString(output) {
			return output, nil
		}
		time.Sleep(rand.N(longestPause)) // A random pause keeps two panes from colliding again.
	}
	return "", cmp.Or(err, errors.New("zellij does not answer"))
}
