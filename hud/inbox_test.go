package hud

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"agent-hud/session"
)

func inboxSessions() []session.Summary {
	listed := func(key int, project, name string, phase session.Phase, seconds float64, turn session.Turn) session.Summary {
		turn.TurnEnded = ago(seconds)
		return session.Summary{
			ID: project, Key: key, Host: "claude", Cwd: "/home/dev/" + project, Name: name, Model: "claude-opus-5-6",
			Phase: phase, Since: ago(seconds), Prompt: "Go on with the " + project, Turn: turn,
			Context: session.Context{Tokens: new(key * 27_000)}.WithWindow(window(200_000, false)),
			Cost:    session.Cost{USD: new(float64(key) * 1.87), Source: session.HostReported},
		}.WithSeen(ago(5000))
	}
	all := []session.Summary{
		listed(2, "web", "Publish 1.4", session.Waiting, 190, session.Turn{}),
		listed(6, "billing", "Retry failed invoices", session.Idle, 400, session.Turn{Outcome: session.Failed, Error: "429 rate limit"}),
		listed(4, "api", "Split the router", session.Idle, 730, session.Turn{Outcome: session.Asked, Reply: "Keep the v1 routes as aliases?"}),
		listed(3, "docs", "Rewrite the intro", session.Idle, 65, session.Turn{Outcome: session.Done, Reply: "The intro now opens with an example."}),
		listed(5, "cli", "Port the parser", session.Active, 3700, session.Turn{}),
		listed(1, "shop", "Fix order totals", session.Idle, 9000, session.Turn{Outcome: session.Done, Reply: "All 14 tests pass."}),
	}
	all[0].Reason, all[2].Host, all[4].Cost = "allow Bash: npm publish", "pi", session.Cost{}
	all[3].ChangedFiles = new(3)
	return all
}

var agentScreen = "\n\n● The build is clean, so I will publish it.\n\n\n\n" + strings.Repeat("─", 130) +
	"\n Bash command\n\n   npm publish\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n" + strings.Repeat(" ", 117) + "esc to cancel\n\n\n"

// inboxDriver runs an inbox without a terminal, and records what it asks of its control.
type inboxDriver struct {
	*inboxModel
	calls   []string
	jumpErr error
}

func (d *inboxDriver) Jump(id string) error {
	d.calls = append(d.calls, "jump "+id)
	return d.jumpErr
}

func (d *inboxDriver) Dismiss(id string) error {
	d.calls = append(d.calls, "dismiss "+id)
	return nil
}

func (*inboxDriver) Screen(string) (string, error) { return agentScreen, nil }

func openInbox(width, height int, sessions []session.Summary) *inboxDriver {
	d := new(inboxDriver)
	getenv := func(name string) string { return map[string]string{"LANG": "C.UTF-8"}[name] }
	d.inboxModel = newInboxModel(nil, InboxOptions{Control: d}, getenv, func() time.Time { return noon })
	d.Update(tea.WindowSizeMsg{Width: width, Height: height})
	d.Update(sessionsMsg(sessions))
	d.Update(screenMsg{d.selection().ID, screenLines(agentScreen)})
	return d
}

// press returns the result of the last key's action.
func (d *inboxDriver) press(keys ...rune) (result tea.Msg) {
	for _, code := range keys {
		msg := tea.KeyPressMsg{Code: code}
		if code >= ' ' && code <= '~' {
			msg.Text = string(code)
		}
		if cmd := d.onKey(msg); cmd != nil {
			result = cmd()
			d.Update(result)
		}
	}
	d.redraw()
	return result
}

func (d *inboxDriver) text() string { return ansi.Strip(d.frame.content) }

func (d *inboxDriver) wantCalls(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(d.calls, want) {
		t.Errorf("got %q, want %q", d.calls, want)
	}
}

func TestInboxLayout(t *testing.T) {
	var out strings.Builder
	show := func(name string, width, height int, sessions []session.Summary, keys string) {
		d := openInbox(width, height, sessions)
		d.press([]rune(keys)...)
		d.Update(tea.WindowSizeMsg{Width: width, Height: height})
		fmt.Fprintf(&out, "== %s, %dx%d\n%s\n", name, width, height, d.text())
	}
	show("waiting", 80, 24, inboxSessions(), "")
	show("waiting", 120, 35, inboxSessions(), "")
	show("waiting", 200, 50, inboxSessions(), "")
	show("scrolled, with no screen", 62, 17, inboxSessions(), "Gk")
	show("filtered", 80, 14, inboxSessions(), "/V1 rout")
	show("no match", 40, 5, inboxSessions(), "/zebra")
	show("empty", 80, 6, nil, "jx\r")
	golden.RequireEqual(t, out.String())
}

func TestInboxFitsEverySize(t *testing.T) {
	sessions := inboxSessions()
	sessions[0].Name, sessions[0].Reason = strings.Repeat("長い名前", 40), "\x1b]0;title\a"+strings.Repeat("word ", 80)
	d := openInbox(80, 24, sessions)
	for width := 1; width < 210; width += 4 {
		for _, height := range []int{1, 2, 3, 13, 14, 15, 50} {
			d.Update(tea.WindowSizeMsg{Width: width, Height: height})
			lines := strings.Split(d.frame.content, "\n")
			if len(lines) > height || slices.ContainsFunc(lines, func(l string) bool { return ansi.StringWidth(l) > width || strings.Contains(l, "\a") }) {
				t.Fatalf("at %dx%d:\n%s", width, height, d.text())
			}
		}
	}
}

func TestInboxSelectionFollowsItsSession(t *testing.T) {
	d, reordered := openInbox(80, 24, inboxSessions()), inboxSessions()
	d.press('j')
	slices.Reverse(reordered)
	d.Update(sessionsMsg(reordered))
	d.press(tea.KeyEnter)
	d.Update(sessionsMsg(reordered[:2]))
	d.press(tea.KeyEnter)
	d.wantCalls(t, "jump billing", "jump cli")
}

func TestInboxKeys(t *testing.T) {
	d := openInbox(80, 24, inboxSessions())
	d.press('x', 'j', 'x', 'x', '5', '9', '0')
	d.press([]rune("/qx1")...)
	d.press(tea.KeyEnter, tea.KeyEscape)
	d.press([]rune("/TOTALS\r")...)
	d.wantCalls(t, "dismiss billing", "dismiss api", "jump cli", "jump shop")
}

func TestInboxClickSelectsAndThenGoes(t *testing.T) {
	d, click := openInbox(80, 24, inboxSessions()), tea.MouseClickMsg{X: 60, Y: 6, Button: tea.MouseLeft}
	d.Update(click)
	d.wantCalls(t)
	d.onClick(click.Mouse())()
	d.Update(tea.MouseWheelMsg{Button: tea.MouseWheelDown})
	d.press(tea.KeyEnter)
	d.wantCalls(t, "jump api", "jump docs")
}

func TestOnlyAPopupClosesAndOnlyAfterAJump(t *testing.T) {
	d := openInbox(80, 24, inboxSessions())
	if got := d.press(tea.KeyEnter); got != nil {
		t.Errorf("a whole screen: got %v", got)
	}
	d.opts.CloseOnJump = true
	if got := d.press(tea.KeyEnter); got != tea.Quit() {
		t.Errorf("a popup: got %v", got)
	}
	d.jumpErr = errors.New("no such pane")
	if got := d.press(tea.KeyEnter); got == tea.Quit() || !strings.Contains(d.text(), "no such pane") {
		t.Errorf("a failed jump: got %v in\n%s", got, d.text())
	}
}

func TestOnlyAWorkingAgentsScreenIsReadAgainAndAgain(t *testing.T) {
	reads := func(phase session.Phase, blurred bool) (n int) {
		d := openInbox(80, 24, nil)
		d.Others, d.capture.blurred = []session.Summary{{ID: "a", Phase: phase}}, blurred
		for read := d.captureIfDue(); read != nil && n < 5; read = d.captureIfDue() {
			if n++; d.onScreen(read().(screenMsg)) != nil {
				d.onCaptureDue(captureDueMsg(d.capture.count))
			}
		}
		return n
	}
	got := []int{reads(session.Active, false), reads(session.Active, true), reads(session.Idle, false), reads(session.Ended, false)}
	if !slices.Equal(got, []int{5, 2, 2, 0}) {
		t.Errorf("working, out of focus, idle, ended: %v reads", got)
	}
}

func TestALateScreenIsNotShownForAnotherSession(t *testing.T) {
	d := openInbox(120, 35, inboxSessions())
	d.press('j')
	d.Update(screenMsg{"web", []string{"late"}})
	if strings.Contains(d.text(), "Screen") {
		t.Error(d.text())
	}
}

func TestAShortScreenSpendsNoRowOnABlankLine(t *testing.T) {
	screen := []string{"Proceed?", "1. Yes", "", "esc to cancel"}
	if got := screenEnd(screen, 3); !slices.Equal(got, []string{"Proceed?", "1. Yes", "esc to cancel"}) {
		t.Errorf("in three rows: %q", got)
	}
	if got := screenEnd(screen, 4); !slices.Equal(got, screen) {
		t.Errorf("in four rows: %q", got)
	}
}

func TestScreenLinesAreMasked(t *testing.T) {
	got := screenLines("\n\x1b[31m$ export API_KEY=\x1b[0mq8Zr2LmX0pWv7Tn4\x1b]52;c;eA==\a  \n\n\n\tdone\n\n")
	if want := []string{"$ export API_KEY=•••", "", "    done"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheFilterMatchesTheStateAsItIsShown(t *testing.T) {
	for filter, want := range map[string]string{"working": "cli", "idle": "shop", "needs": "web", "waiting": "web"} {
		d := openInbox(80, 24, inboxSessions())
		d.press([]rune("/" + filter)...)
		if len(d.Others) != 1 || d.selection().ID != want {
			t.Errorf("%q lists %d sessions, first %q; want only %q", filter, len(d.Others), d.selection().ID, want)
		}
	}
}
