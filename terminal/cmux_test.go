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

func TestCmuxConforms(t *testing.T) {
	terminaltest.Suite{Kind: "cmux", WidthSlack: 5, Start: startCmux, Cannot: map[terminaltest.Ability]string{
		terminaltest.Screen: "it is not known to join wrapped lines",
	}}.Run(t)
}

func TestARefusalByCmuxNamesItsSetting(t *testing.T) {
	terminaltest.NewModel(t, nil).Tool("cmux", func(terminaltest.Call) (string, error) { return "", errors.New("ERROR: Access denied") })
	if err := terminal.Open(t.Context(), registry.PaneID{Kind: "cmux"}, terminal.Split{}); err == nil || !strings.Contains(err.Error(), "socketControlMode") {
		t.Errorf("got %v", err)
	}
}

func cmuxID(id int) string { return fmt.Sprintf("0000AAAA-0000-4000-8000-%012d", id) }

// startCmux follows the help of the app's command line. A pane and its one surface have the same id here.
func startCmux(t *testing.T, command []string) terminaltest.Driver {
	const socket, workspace = "/cmux.sock", "W"
	m := terminaltest.NewModel(t, func(id int) []string {
		return []string{"TERM_PROGRAM=ghostty", "TERM=xterm-ghostty", "CMUX_SOCKET_PATH=" + socket, "CMUX_WORKSPACE_ID=" + workspace, "CMUX_SURFACE_ID=" + cmuxID(id)}
	})
	m.Tool("cmux", func(call terminaltest.Call) (string, error) {
		if !slices.Equal(call.Args[:2], []string{"--socket", socket}) {
			return "", errors.New("no socket")
		}
		words := call.Args[2:]
		asJSON := len(words) > 3 && slices.Equal(words[:3], []string{"--json", "--id-format", "uuids"})
		if asJSON {
			words = words[3:]
		}
		name, args, _, err := terminaltest.Parse(words,
			"new-split SIDE --workspace= --surface= --focus=", "send TEXT --workspace= --surface=", "close-surface --workspace= --surface=",
			"identify --workspace= --surface=", "resize-pane --workspace= --pane= -L -R -U -D --amount=", "select-workspace --workspace=",
			"focus-panel --workspace= --panel=")
		if err != nil || args["--workspace"] != workspace {
			return "", errors.Join(err, errors.New("no such workspace"))
		} else if name == "select-workspace" {
			m.Away = false
			return "OK", nil
		}
		pane, err := m.Find(args["--surface"]+args["--pane"]+args["--panel"], cmuxID)
		if err != nil {
			return "", err
		}
		answer, err := cmuxSurfaceCommand(m, pane, name, args)
		if err != nil || !asJSON {
			return "OK", err
		}
		return toJSON(answer)
	})
	return m.Start(command)
}

func cmuxSurfaceCommand(m *terminaltest.Model, pane *terminaltest.ModelPane, name string, args map[string]string) (_ object, err error) {
	switch name {
	case "new-split":
		if pane, err = m.Split(pane, args["SIDE"] == "left", pane.Width/2, nil); err != nil {
			return nil, err
		}
	case "send":
		pane.Type(strings.NewReplacer(`\n`, "\r", `\r`, "\r", `\t`, "\t").Replace(args["TEXT"]))
	case "close-surface":
		m.Close(pane)
	case "focus-panel":
		m.Focused = pane
	case "identify":
		focused := cmuxID(0)
		if !m.Away {
			focused = cmuxID(m.Focused.ID)
		}
		return object{"caller": object{"pane_id": cmuxID(pane.ID)}, "focused": object{"surface_id": focused}}, nil
	case "resize-pane":
		const pointsPerColumn = 8
		points, _ := strconv.Atoi(args["--amount"])
		next := slices.Index(m.All(), pane) + 1
		if args["-L"] != "" {
			next -= 2
		}
		if next < 0 || next >= len(m.All()) {
			return nil, errors.New("no border on that side")
		}
		pane.Resize(pane.Width + points/pointsPerColumn)
		m.All()[next].Resize(m.All()[next].Width - points/pointsPerColumn)
	}
	return object{"surface_id": cmuxID(pane.ID)}, nil
}
