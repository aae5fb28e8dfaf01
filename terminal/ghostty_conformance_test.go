package terminal_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal"
	"agent-hud/terminal/terminaltest"
)

func TestGhosttyConforms(t *testing.T) {
	for name, hasTTY := range map[string]bool{"1.3": false, "with the tty property": true} {
		t.Run(name, terminaltest.Suite{
			Kind:   "ghostty",
			Cannot: map[terminaltest.Ability]string{terminaltest.Screen: "its dictionary has no such property"},
			Start: func(t *testing.T, command []string) terminaltest.Driver {
				g := newGhostty(t)
				g.hasTTY = hasTTY
				return g.Start(command)
			},
		}.Run)
	}
}

// The agent's pane is not the first, nor the one that the user is in, and all have the same title.
func TestGhosttyActsOnlyOnTheAgentsPane(t *testing.T) {
	g, agent := ghosttyWithTwoPanes(t)
	split := terminal.Split{Command: []string{"sleep", "60"}}
	if err := terminal.Open(t.Context(), agent, split); !errors.Is(err, terminal.ErrNotFocused) || len(g.Panes()) != 2 {
		t.Fatalf("with the user elsewhere, got %v and %+v", err, g.Panes())
	}
	if visible, err := terminal.Visible(t.Context(), agent); visible || err != nil {
		t.Errorf("Visible gave %v, %v", visible, err)
	}
	if err := errors.Join(terminal.Focus(t.Context(), agent), terminal.Open(t.Context(), agent, split)); err != nil {
		t.Fatal(err)
	}
	if want := []terminaltest.Pane{{Width: 80}, {Width: 40, Focused: true}, {Width: 40}}; !slices.Equal(g.Panes(), want) {
		t.Errorf("got %+v", g.Panes())
	}
	if title := g.title(g.All()[1]); title != shellTitle {
		t.Errorf("the title was left as %q", title)
	}
}

func TestGhosttyNeverGuessesThePane(t *testing.T) {
	g, agent := ghosttyWithTwoPanes(t)
	g.fixedTitle = true
	closed := agent
	closed.Instance = proc.ID{}.String() // An earlier pane, whose device the agent has now.
	for want, pane := range map[string]registry.PaneID{"fixed title": agent, "has closed": closed} {
		err := terminal.Open(t.Context(), pane, terminal.Split{Command: []string{"sleep", "60"}})
		if err == nil || !strings.Contains(err.Error(), want) || len(g.Panes()) != 2 {
			t.Errorf("%s: got %v and %+v", want, err, g.Panes())
		}
	}
}

// ghosttyWithTwoPanes has the user in the left pane, and returns the right one.
func ghosttyWithTwoPanes(t *testing.T) (*ghosttyStandIn, registry.PaneID) {
	g := newGhostty(t)
	g.Start([]string{"sleep", "60"})
	if _, err := g.Split(g.Focused, false, terminaltest.Columns/2, []string{"sleep", "60"}); err != nil {
		t.Fatal(err)
	}
	var ids []registry.PaneID
	for _, pane := range g.All() {
		process, _ := proc.Of(pane.PID)
		ids = append(ids, terminal.PaneOf(process))
	}
	if ids[0].Key() == ids[1].Key() {
		t.Fatalf("both panes are %+v", ids[0])
	}
	return g, ids[1]
}

const shellTitle = "~/shop"

// ghosttyStandIn follows Ghostty's scripting dictionary.
type ghosttyStandIn struct {
	*terminaltest.Model
	hasTTY, fixedTitle bool
}

func newGhostty(t *testing.T) *ghosttyStandIn {
	t.Setenv(store.HomeEnv, t.TempDir())
	env := []string{"TERM=xterm-ghostty", "TERM_PROGRAM=ghostty", "TERM_PROGRAM_VERSION=1.3.1", store.HomeEnv + "=" + os.Getenv(store.HomeEnv)}
	g := &ghosttyStandIn{Model: terminaltest.NewModel(t, func(int) []string { return slices.Clone(env) })}
	g.Tool("osascript", func(call terminaltest.Call) (string, error) { return runOsascript(call, "Ghostty", g.dictionary()) })
	return g
}

func ghosttyID(id int) string { return fmt.Sprintf("0A1B-%04d", id) }

func (g *ghosttyStandIn) dictionary() []statement {
	var target, created *terminaltest.ModelPane
	var command string
	on := func(id string, act func()) (err error) {
		if target, err = g.Find(id, ghosttyID); err == nil {
			act()
		}
		return err
	}
	const focusedID = `id of focused terminal of selected tab of front window`
	return []statement{
		{`if not frontmost then return ""`, func([]string) error { return returnIf(g.Away, "") }},
		{`if \(count of windows\) is 0 then return ""`, doNothing},
		{`delay [\d.]+`, doNothing},
		{`return ` + focusedID, func([]string) error { return scriptResult(ghosttyID(g.Focused.ID)) }},
		{`if \(` + focusedID + `\) is not ARG then return ""`, func(p []string) error { return returnIf(ghosttyID(g.Focused.ID) != p[0], "") }},
		{`set agentPane to terminal id ARG`, func(p []string) error { return on(p[0], func() {}) }},
		{`set paneSettings to new surface configuration`, doNothing},
		{`set command of paneSettings to ARG`, func(p []string) error { command = p[0]; return nil }},
		{`set newPane to split agentPane direction (left|right) with configuration paneSettings`, func(p []string) (err error) {
			if created, err = g.Split(target, p[0] == "left", target.Width/2, []string{"bash", "--noprofile", "--norc", "-c", "exec -l " + command}); err == nil {
				created.Stays, g.Focused = true, created
			}
			return err
		}},
		{`return id of newPane`, func([]string) error { return scriptResult(ghosttyID(created.ID)) }},
		{`focus agentPane`, func([]string) error { g.Focus(target); return nil }},
		{`focus \(terminal id ARG\)`, func(p []string) error { return on(p[0], func() { g.Focus(target) }) }},
		{`close \(terminal id ARG\)`, func(p []string) error { return on(p[0], func() { g.Close(target) }) }},
		{`perform action ARG on \(terminal id ARG\)`, func(p []string) error { return errors.Join(on(p[1], func() {}), g.resize(p[0])) }},
		{`set listing to ""\nrepeat with aPane in terminals\nset listing to listing & \(id of aPane\) & " " & \((name|tty) of aPane\) & linefeed\nend repeat\nreturn listing`, g.list},
	}
}

// resize moves the divider between two panes, on a screen with two pixels to the point.
func (g *ghosttyStandIn) resize(action string) error {
	match := regexp.MustCompile(`^resize_split:(left|right),(\d+)$`).FindStringSubmatch(action)
	if match == nil {
		return terminaltest.ErrUsage
	}
	points, _ := strconv.Atoi(match[2])
	cells := points * 2 / terminaltest.CellPixels
	if match[1] == "left" {
		cells = -cells
	}
	left, right := g.All()[0], g.All()[1]
	left.Resize(left.Width + cells)
	right.Resize(right.Width - cells)
	return nil
}

func (g *ghosttyStandIn) list(property []string) error {
	var listing strings.Builder
	for _, pane := range g.All() {
		value := g.title(pane)
		if property[0] == "tty" {
			if !g.hasTTY {
				return errors.New("cannot get tty of terminal")
			}
			process, _ := proc.Of(pane.PID)
			value, _, _ = process.TTY()
		}
		fmt.Fprintln(&listing, ghosttyID(pane.ID), value)
	}
	return scriptResult(listing.String())
}

func (g *ghosttyStandIn) title(pane *terminaltest.ModelPane) string {
	titles := regexp.MustCompile("\x1b]2;([^\a]*)\a").FindAllStringSubmatch(pane.Output(), -1)
	if g.fixedTitle || len(titles) == 0 {
		return shellTitle
	}
	return titles[len(titles)-1][1]
}
