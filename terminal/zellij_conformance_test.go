package terminal_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"agent-hud/terminal/terminaltest"
)

const zellijNewPane = "new-pane --direction= --close-on-exit --name= --"

// No registry has a build of these versions. Those that can name a pane are not allowed the commands that move the
// focus about.
var zellijReferences = map[string][]string{
	"0.44.0": {"list-clients", zellijNewPane, "move-pane SIDE", "resize HOW SIDE", "move-focus SIDE", "focus-next-pane", "go-to-next-tab"},
	"0.44.1": {"list-clients", zellijNewPane, "move-pane SIDE --pane-id=", "resize HOW SIDE --pane-id=", "focus-pane-id ID"},
	"0.45.0": {"list-clients", zellijNewPane + " --no-focus", "move-pane SIDE --pane-id=", "resize HOW SIDE --pane-id=", "focus-pane-id ID"},
}

func TestZellijConforms(t *testing.T) {
	for version := range zellijReferences {
		start := func(t *testing.T, command []string) terminaltest.Driver {
			z := zellijStandIn{version: version, Model: terminaltest.NewModel(t, func(id int) []string {
				return []string{"ZELLIJ_SESSION_NAME=desk", "ZELLIJ_PANE_ID=" + strconv.Itoa(id)}
			})}
			z.Tool("zellij", z.handle)
			return z.Start(command)
		}
		cannot := map[terminaltest.Ability]string{terminaltest.Screen: "we do not ask"}
		t.Run(version, terminaltest.Suite{Kind: "zellij", Start: start, Cannot: cannot, WidthSlack: zellijStep / 2}.Run)
	}
}

const zellijStep = terminaltest.Columns / 20

type zellijStandIn struct {
	*terminaltest.Model
	version string
}

func zellijName(id int) string { return "terminal_" + strconv.Itoa(id) }

func (z zellijStandIn) handle(call terminaltest.Call) (string, error) {
	if slices.Equal(call.Args, []string{"--version"}) {
		return "zellij " + z.version + "\n", nil
	} else if len(call.Args) < 4 || !slices.Equal(call.Args[:3], []string{"--session", "desk", "action"}) {
		return "", terminaltest.ErrUsage
	}
	name, values, command, err := terminaltest.Parse(call.Args[3:], zellijReferences[z.version]...)
	if err != nil {
		return "", err
	}
	pane, err := z.target(name, values, call)
	if err != nil {
		return "", err
	}
	switch name {
	case "list-clients":
		if z.Away {
			pane = &terminaltest.ModelPane{ID: 99}
		}
		return "CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND\n1 " + zellijName(pane.ID) + " N/A\n", nil
	case "new-pane":
		opened, err := z.Split(pane, false, pane.Width/2, command)
		if err == nil && values["--no-focus"] == "" {
			z.Focus(opened)
		}
		return "", err
	case "focus-pane-id":
		if z.HasFocus(pane) {
			return "", errors.New("the pane is already focused")
		}
		z.Focus(pane)
	case "go-to-next-tab":
		z.Away = !z.Away
	case "move-pane", "move-focus", "resize":
		return "", z.towards(values["SIDE"], name, pane)
	}
	return "", nil
}

// target is the pane that a command acts on.
func (z zellijStandIn) target(name string, values map[string]string, call terminaltest.Call) (*terminaltest.ModelPane, error) {
	switch id := values["--pane-id"] + values["ID"]; {
	case id != "":
		return z.Find(id, zellijName)
	case values["--no-focus"] != "":
		return z.Find(call.Getenv("ZELLIJ_PANE_ID"), strconv.Itoa)
	case name == "new-pane" && z.version == "0.45.0":
		return nil, fmt.Errorf("taking the focus needlessly is %w", terminaltest.ErrUsage)
	}
	return z.Focused, nil
}

func (z zellijStandIn) towards(side, name string, pane *terminaltest.ModelPane) error {
	panes := z.All()
	at := slices.Index(panes, pane) + map[string]int{"left": -1, "right": 1}[side]
	if at < 0 || at >= len(panes) {
		return errors.New("no pane on the " + side)
	}
	switch neighbour := panes[at]; name {
	case "move-pane":
		z.Swap(pane, neighbour)
	case "move-focus":
		z.Focus(neighbour)
	case "resize":
		pane.Resize(pane.Width + zellijStep)
		neighbour.Resize(neighbour.Width - zellijStep)
	}
	return nil
}
