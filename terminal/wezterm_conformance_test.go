package terminal_test

import (
	"errors"
	"fmt"
	"strconv"
	"testing"

	"agent-hud/internal/registry"
	"agent-hud/terminal"
	"agent-hud/terminal/terminaltest"
)

const weztermSocket = "/run/wezterm/gui-sock-1"

func TestWezTermConforms(t *testing.T) {
	terminaltest.Suite{Kind: "wezterm", Start: startWezTerm, Cannot: map[terminaltest.Ability]string{
		terminaltest.Screen: "it does not join wrapped lines",
	}}.Run(t)
}

func TestWezTermWaitsForTheUserToReturn(t *testing.T) {
	m := newWezTerm(t).Start(sleepingPane.Command)
	m.Focused, _ = m.Split(m.Focused, false, 80, sleepingPane.Command)
	err := terminal.Open(t.Context(), registry.PaneID{Kind: "wezterm", Server: weztermSocket, Pane: "1"}, sleepingPane)
	if panes := m.Panes(); !errors.Is(err, terminal.ErrNotFocused) || len(panes) != 2 || !panes[1].Focused {
		t.Errorf("got %v and %+v", err, panes)
	}
}

func startWezTerm(t *testing.T, command []string) terminaltest.Driver {
	return newWezTerm(t).Start(command)
}

// newWezTerm follows the manual of wezterm cli. A user who is away is in another application, so the focused id stays.
func newWezTerm(t *testing.T) *terminaltest.Model {
	m := terminaltest.NewModel(t, func(id int) []string {
		return []string{"TERM=xterm-256color", "TERM_PROGRAM=WezTerm", "WEZTERM_UNIX_SOCKET=" + weztermSocket, fmt.Sprint("WEZTERM_PANE=", id)}
	})
	m.Tool("wezterm", func(call terminaltest.Call) (string, error) {
		name, options, command, err := terminaltest.Parse(call.Args,
			"cli split-pane --pane-id= --left --right --cells= --", "cli activate-pane --pane-id=",
			"cli list-clients --format=")
		if err != nil || call.Getenv("WEZTERM_UNIX_SOCKET") != weztermSocket {
			return "", errors.Join(err, terminaltest.ErrUsage)
		}
		if name == "cli list-clients" && options["--format"] == "json" {
			idle := map[bool]int{true: 60}[m.Away]
			return fmt.Sprintf(`[{"focused_pane_id": %d, "idle_time": {"secs": %d, "nanos": 0}}, {"focused_pane_id": null, "idle_time": {"secs": 0, "nanos": 0}}]`, m.Focused.ID, idle), nil
		}
		pane, err := m.Find(options["--pane-id"], strconv.Itoa)
		if err != nil {
			return "", err
		}
		if name == "cli split-pane" {
			cells, _ := strconv.Atoi(options["--cells"])
			if pane, err = m.Split(pane, options["--left"] != "", cells, command); err != nil {
				return "", err
			}
		}
		m.Focus(pane)
		return "", nil
	})
	return m
}
