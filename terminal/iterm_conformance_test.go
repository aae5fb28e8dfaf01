package terminal_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"agent-hud/internal/registry"
	"agent-hud/terminal"
	"agent-hud/terminal/terminaltest"
)

func TestITermConforms(t *testing.T) {
	terminaltest.Suite{
		Kind:  "iterm2",
		Start: func(t *testing.T, command []string) terminaltest.Driver { return newITerm(t, "").Start(command) },
		Cannot: map[terminaltest.Ability]string{
			terminaltest.Left:   "a split takes no side",
			terminaltest.Width:  "a split takes no size",
			terminaltest.Screen: "the adapter does not ask for it",
		},
	}.Run(t)
}

var (
	itermAgent   = registry.PaneID{Kind: "iterm2", Pane: itermID(1)}
	sleepingPane = terminal.Split{Command: []string{"sleep", "60"}, Width: 40}
)

func TestITermLeavesTheFocusWithTheUser(t *testing.T) {
	m := newITerm(t, "").Start(sleepingPane.Command)
	m.Focused, _ = m.Split(m.Focused, false, 80, sleepingPane.Command)
	if err := terminal.Open(t.Context(), itermAgent, sleepingPane); err != nil {
		t.Fatal(err)
	}
	if panes := m.Panes(); len(panes) != 3 || !panes[2].Focused {
		t.Errorf("got %+v", panes)
	}
}

func TestITermSplitsNoSessionOfTmux(t *testing.T) {
	m := newITerm(t, "client").Start(sleepingPane.Command)
	if err := terminal.Open(t.Context(), itermAgent, sleepingPane); err == nil || !strings.Contains(err.Error(), "tmux -CC") || len(m.Panes()) != 1 {
		t.Errorf("got %v and %+v", err, m.Panes())
	}
}

func itermID(id int) string { return fmt.Sprint("AB-", id) }

// newITerm follows iTerm2's scripting dictionary.
func newITerm(t *testing.T, tmuxRole string) *terminaltest.Model {
	m := terminaltest.NewModel(t, func(id int) []string {
		return []string{"TERM=xterm-256color", "TERM_PROGRAM=iTerm.app", "ITERM_SESSION_ID=w0t0p0:" + itermID(id)}
	})
	var pane *terminaltest.ModelPane
	dictionary := []statement{
		{`repeat with aWindow in windows\nrepeat with aTab in tabs of aWindow\nrepeat with aPane in sessions of aTab\nif unique id of aPane is ARG then`, func(p []string) (err error) {
			pane, err = m.Find(p[0], itermID)
			return err
		}},
		{`return\nend if\nend repeat\nend repeat\nend repeat\nerror "[^"]*"`, doNothing},
		{`set tmuxRole to ""\ntry\ntell aPane to set tmuxRole to \(variable named "tmuxRole"\) as text\nend try`, doNothing},
		{`if tmuxRole is in \{"gateway", "client"\} then error "([^"]*)"`, func(p []string) error {
			if tmuxRole != "" {
				return errors.New(p[0])
			}
			return nil
		}},
		{`tell aPane to split vertically with default profile command ARG`, func(p []string) error {
			command, err := shellquote.Split(p[0])
			if err != nil || strings.Contains(p[0], `\`) || strings.Contains(p[0], "$$") {
				return fmt.Errorf("keeping backslashes or $$ as a shell would is %w", terminaltest.ErrUsage)
			}
			_, err = m.Split(pane, false, pane.Width/2, command)
			return err
		}},
		{`(?:select aWindow|activate)`, doNothing},
		{`select aTab`, func([]string) error { m.Away = false; return nil }},
		{`select aPane`, func([]string) error { m.Focused = pane; return nil }},
		{`return frontmost and \(unique id of current session of current window is ARG\)`, func(p []string) error {
			return scriptResult(fmt.Sprint(!m.Away && itermID(m.Focused.ID) == p[0]))
		}},
	}
	m.Tool("osascript", func(call terminaltest.Call) (string, error) { return runOsascript(call, "iTerm2", dictionary) })
	return m
}
