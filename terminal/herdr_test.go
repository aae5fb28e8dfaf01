package terminal_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/terminal"
	"agent-hud/terminal/terminaltest"
)

func TestHerdrConforms(t *testing.T) {
	terminaltest.Suite{Kind: "herdr", WidthSlack: 2, Start: func(t *testing.T, command []string) terminaltest.Driver {
		return newHerdr(t, true).Start(command)
	}}.Run(t)
}

var herdrAgent = registry.PaneID{Kind: "herdr", Server: "/herdr.sock", Pane: herdrID(1)}

func TestHerdrSaysThatItsNotificationsAreOff(t *testing.T) {
	newHerdr(t, false).Start(nil)
	if err := terminal.Notify(t.Context(), herdrAgent, proc.ID{}, "text"); err == nil || !strings.Contains(err.Error(), "[ui.toast]") {
		t.Errorf("got %v", err)
	}
}

func TestAPaneOnTheLeftDoesNotPullTheUserToItsTabInHerdr(t *testing.T) {
	m := newHerdr(t, true).Start(nil)
	m.Leave()
	err := terminal.Open(t.Context(), herdrAgent, terminal.Split{Command: []string{"cat"}, Left: true, Width: 40})
	if panes := m.Panes(); err != nil || len(panes) != 2 || panes[0].Focused || panes[1].Focused || panes[1].Width != 42 {
		t.Errorf("got %+v, %v", panes, err)
	}
}

func herdrID(id int) string { return fmt.Sprintf("w1:p%d", id) }

// object is a JSON object.
type object = map[string]any

func toJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

// newHerdr follows the CLI reference of herdr 0.8, in a WezTerm whose variables it passes on.
func newHerdr(t *testing.T, notifies bool) *terminaltest.Model {
	m := terminaltest.NewModel(t, func(id int) []string {
		return []string{
			"HERDR_ENV=1", "HERDR_SOCKET_PATH=" + herdrAgent.Server, "HERDR_PANE_ID=" + herdrID(id),
			"TERM_PROGRAM=WezTerm", "WEZTERM_PANE=7", "WEZTERM_UNIX_SOCKET=/w",
		}
	})
	m.Tool("herdr", func(call terminaltest.Call) (string, error) {
		name, args, _, err := terminaltest.Parse(call.Args,
			"pane get ID", "pane layout --pane=", "pane close ID", "pane run ID COMMAND", "pane read ID --source= --lines=",
			"pane split ID --direction= --ratio= --cwd= --env= --focus --no-focus", "pane swap --source-pane= --target-pane=",
			"agent focus ID", "notification show TITLE --body= --position= --sound=")
		switch {
		case err != nil:
			return "", err
		case call.Getenv("HERDR_SOCKET_PATH") != herdrAgent.Server:
			return "", errors.New("no server")
		case name == "notification show" && !notifies:
			return toJSON(object{"result": object{"shown": false, "reason": "disabled"}})
		case name == "notification show":
			m.Notify(args["--body"])
			return toJSON(object{"result": object{"shown": true, "reason": "shown"}})
		}
		pane, err := m.Find(args["ID"]+args["--pane"]+args["--source-pane"], herdrID)
		if err != nil {
			return "", err
		}
		return herdrPaneCommand(m, pane, name, args)
	})
	return m
}

func herdrPaneCommand(m *terminaltest.Model, pane *terminaltest.ModelPane, name string, args map[string]string) (_ string, err error) {
	switch name {
	case "pane layout":
		var tiles []object
		for _, p := range m.All() {
			tiles = append(tiles, object{"pane_id": herdrID(p.ID), "rect": object{"width": p.Width}})
		}
		return toJSON(object{"result": object{"layout": object{"panes": tiles}}})
	case "pane read":
		return pane.Output(), nil
	case "pane run":
		pane.Type(args["COMMAND"] + "\r")
		return "", nil
	case "pane split":
		ratio, _ := strconv.ParseFloat(args["--ratio"], 64)
		if args["--direction"] != "right" || ratio < 0.1 || ratio > 0.9 {
			return "", terminaltest.ErrUsage
		}
		if pane, err = m.Split(pane, false, int(math.Round(float64(pane.Width)*(1-ratio))), nil); err != nil {
			return "", err
		}
	case "pane swap":
		target, err := m.Find(args["--target-pane"], herdrID)
		if err != nil {
			return "", err
		}
		m.Swap(pane, target)
		m.Focus(pane)
	case "pane close":
		m.Close(pane)
	case "agent focus":
		m.Focus(pane)
	}
	return toJSON(object{"result": object{"pane": object{"pane_id": herdrID(pane.ID), "focused": m.HasFocus(pane), "agent_status": "idle"}}})
}
