package terminal_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agent-hud/internal/registry"
	"agent-hud/terminal"
	"agent-hud/terminal/terminaltest"
)

func TestWindowsTerminalConforms(t *testing.T) {
	const noQueries = "wt.exe finds no pane and answers no question"
	terminaltest.Suite{
		Kind: "windows-terminal",
		Start: func(t *testing.T, command []string) terminaltest.Driver {
			return newWindowsTerminal(t).Start(command)
		},
		Cannot: map[terminaltest.Ability]string{
			terminaltest.Left:       "a split takes no side",
			terminaltest.Width:      "a split takes only a share",
			terminaltest.NotifyText: "it has only the bell",
			terminaltest.Jump:       noQueries,
			terminaltest.InSight:    noQueries,
			terminaltest.Screen:     noQueries,
		},
	}.Run(t)
}

func TestWindowsTerminalRefusesANameThatItWouldParse(t *testing.T) {
	m := newWindowsTerminal(t).Start(sleepingPane.Command)
	pane := registry.PaneID{Kind: "windows-terminal", Server: "Ubuntu;new-tab", Pane: "1"}
	if err := terminal.Open(t.Context(), pane, sleepingPane); err == nil || len(m.Panes()) != 1 {
		t.Errorf("got %v and %+v", err, m.Panes())
	}
}

func TestWindowsTerminalCannotSplitWithoutItsProgram(t *testing.T) {
	pane := registry.PaneID{Kind: "windows-terminal"}
	t.Setenv("PATH", t.TempDir())
	without := terminal.CanSplit(pane)
	newWindowsTerminal(t)
	if with := terminal.CanSplit(pane); without || !with {
		t.Errorf("got %v without wt.exe, and %v with it", without, with)
	}
}

// newWindowsTerminal follows the manuals of wt.exe and wsl.exe.
func newWindowsTerminal(t *testing.T) *terminaltest.Model {
	m := terminaltest.NewModel(t, func(id int) []string {
		return []string{"TERM=xterm-256color", "WSL_DISTRO_NAME=Ubuntu-24.04", "USER=dev", fmt.Sprint("WT_SESSION=5e0c-", id)}
	})
	m.Tool("wt.exe", func(call terminaltest.Call) (string, error) {
		if len(call.Args) < 2 || call.Args[0] != "-w" || call.Args[1] != "0" {
			return "", errors.New("this would open a new window")
		}
		// A semicolon ends a command even within an argument.
		for command := range strings.SplitSeq(strings.Join(call.Args[2:], "\x00"), ";") {
			if err := runWTCommand(m, strings.Split(strings.Trim(command, "\x00"), "\x00")); err != nil {
				return "", err
			}
		}
		return "", nil
	})
	return m
}

func runWTCommand(m *terminaltest.Model, args []string) error {
	if slices.Equal(args, []string{"move-focus", "left"}) {
		m.Focused = m.All()[max(slices.Index(m.All(), m.Focused)-1, 0)]
		return nil
	}
	wsl, exec := slices.Index(args, "wsl.exe"), slices.Index(args, "--exec")
	// wt.exe joins the command again with no escapes, and expands %NAME% in it.
	if wsl < 0 || exec < wsl || strings.ContainsAny(strings.Join(args, ""), "\"%\\\t\n") {
		return terminaltest.ErrUsage
	}
	_, split, _, splitErr := terminaltest.Parse(args[:wsl], "split-pane -V --size=")
	_, where, _, wslErr := terminaltest.Parse(args[wsl+1:exec], "--distribution= --user=")
	share, sizeErr := strconv.ParseFloat(split["--size"], 64)
	if err := errors.Join(splitErr, wslErr, sizeErr); err != nil {
		return err
	} else if where["--distribution"] != "Ubuntu-24.04" || where["--user"] != "dev" {
		return errors.New("the pane would not run as the agent does")
	}
	pane, err := m.Split(m.Focused, false, int(share*float64(m.Focused.Width)), args[exec+1:])
	if err == nil {
		m.Focused = pane
	}
	return err
}
