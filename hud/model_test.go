package hud

import (
	"errors"
	"image/color"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/teatest/v2"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/internal/config"
	"agent-hud/session"
	"agent-hud/theme"
)

// pane runs the real model in a real program, and keeps its latest view: the
// renderer writes only the cells that changed.
type pane struct {
	*model
	t         *testing.T
	program   *teatest.TestModel
	snapshots chan feed.Snapshot
	view      atomic.Value
	done      recorder
}

func (p *pane) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := p.model.Update(msg)
	p.view.Store(p.View().Content)
	return p, cmd
}

func openPane(t *testing.T, clock func() time.Time) *pane { return openTall(t, clock, 14) }

func openTall(t *testing.T, clock func() time.Time, height int) *pane {
	p := &pane{t: t, snapshots: make(chan feed.Snapshot), done: make(recorder)}
	p.model = newModel(p.snapshots, Options{Control: p.done}, func(string) string { return "" }, clock)
	p.view.Store("")
	p.program = teatest.NewTestModel(t, p, teatest.WithInitialTermSize(44, height),
		teatest.WithProgramOptions(tea.WithColorProfile(colorprofile.ANSI256)))
	t.Cleanup(func() {
		p.program.Send(tea.Quit())
		p.program.WaitFinished(t, teatest.WithFinalTimeout(10*time.Second))
		close(p.snapshots)
	})
	return p
}

func atNoon() time.Time { return noon }

func (p *pane) press(keys ...rune) {
	for _, code := range keys {
		p.program.Send(tea.KeyPressMsg{Code: code})
	}
}

func (p *pane) waitUntil(what string, holds func(view string) bool) {
	p.t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(p.view.Load().(string)); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never saw %s in:\n%s", what, p.view.Load())
		}
	}
}

func (p *pane) shows(text string) {
	p.t.Helper()
	p.waitUntil(text, func(view string) bool { return strings.Contains(ansi.Strip(view), text) })
}

func TestKeysBrowseASectionAndItsDetails(t *testing.T) {
	p := openPane(t, atNoon)
	p.shows("connecting…")
	p.snapshots <- longLists()
	p.shows("working")

	p.press(tea.KeyTab, tea.KeyTab, tea.KeyTab, tea.KeyTab)
	p.shows("./internal/transport/...")
	p.press('j', tea.KeyDown)
	p.shows("by subagent")
	p.press(tea.KeyLeft, tea.KeyEnd)
	p.shows("▌○ step 11")
	p.press('k')
	p.shows("▌○ step 10")
	p.press(tea.KeyPgUp)
	p.shows("▌○ step 03")

	p.press('?')
	p.shows("next section")
	p.press(tea.KeyEscape)
	p.shows("▌○ step 03")
	p.press(tea.KeyEscape)
	p.shows("142k/400k")
	p.program.Send(tea.KeyPressMsg{Code: tea.KeyTab, Mod: tea.ModShift})
	p.press(tea.KeyLeft)
	p.shows("▌● graph")
}

func TestTheCursorStaysOnItsRowUntilTheSessionChanges(t *testing.T) {
	p := openPane(t, atNoon)
	p.snapshots <- fullSnapshot()
	p.shows("working")
	p.press(tea.KeyLeft, tea.KeyLeft, tea.KeyLeft, 'j', 'j')
	p.shows("▌· README.md")

	grown := fullSnapshot()
	grown.Session.Files = slices.Insert(grown.Session.Files, 0, session.File{Path: "new.go"})
	p.snapshots <- grown
	p.shows("4/4")
	p.shows("▌· README.md")

	other := fullSnapshot()
	other.Session.ID = "s2"
	p.snapshots <- other
	p.shows("142k/400k")
}

func TestQuitKeys(t *testing.T) {
	for _, press := range []tea.KeyPressMsg{{Code: 'q'}, {Code: 'c', Mod: tea.ModCtrl}} {
		p := openPane(t, atNoon)
		p.program.Send(press)
		p.program.WaitFinished(t, teatest.WithFinalTimeout(10*time.Second))
		if !p.quit {
			t.Errorf("%s did not count as the user quitting", press)
		}
	}
}

func TestNewSessionGoesAwayByItself(t *testing.T) {
	var now atomic.Pointer[time.Time]
	now.Store(&noon)
	p := openPane(t, func() time.Time { return *now.Load() })
	snap := smallSnapshot()
	snap.SwitchedAt = noon.Add(time.Millisecond - newSessionNoticeTime)
	p.snapshots <- snap
	p.shows("New session")
	now.Store(new(noon.Add(time.Second)))
	p.shows("Fix the reconnect loop")
}

func TestTheThemeFollowsTheBackgroundOnceItIsKnown(t *testing.T) {
	p := openPane(t, atNoon)
	p.snapshots <- smallSnapshot()
	paints := func(name string, palette theme.Palette) {
		p.waitUntil(name, func(view string) bool { return strings.Contains(view, render(&palette, theme.Accent, "main")) })
	}
	paints("neutral colours", theme.Neutral())
	p.program.Send(tea.BackgroundColorMsg{Color: color.White})
	paints("light colours", theme.Light())
	p.program.Send(tea.BackgroundColorMsg{Color: color.Black})
	paints("dark colours", theme.Dark())
}

func TestResizingRedrawsTheWholeFrame(t *testing.T) {
	p := openPane(t, atNoon)
	p.snapshots <- longLists()
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 32, Height: 20}, {Width: 20, Height: 6}, {Width: 80, Height: 24}} {
		p.program.Send(size)
		fresh := sceneOf(longLists(), unstyled(), size.Width, size.Height).overview().content
		p.waitUntil("a fresh frame", func(view string) bool { return ansi.Strip(view) == fresh })
	}
}

// recorder is a Control that reports each call, and fails it.
type recorder chan string

func (r recorder) did(what string) error {
	r <- what
	return errors.New("no " + what + " today\nbecause")
}

func (r recorder) Index(root string) error { return r.did("index " + root) }
func (r recorder) Sync(string) error       { return r.did("sync") }
func (r recorder) Rebuild(string) error    { return r.did("rebuild") }

func (r recorder) Jump(id string) error         { return r.did("jump " + id) }
func (recorder) SaveLayout(config.Layout) error { return nil }

func TestADigitAndAClickGoToASessionAndTheWheelScrolls(t *testing.T) {
	p := openTall(t, atNoon, 70)
	p.snapshots <- withOthers()
	p.shows("3 ○ docs")
	p.press('9', '1')
	if got := <-p.done; got != "jump web" {
		t.Errorf("did %s", got)
	}
	p.shows("no jump web")
	over := func(text string, button tea.MouseButton) tea.Mouse {
		before, _, _ := strings.Cut(ansi.Strip(p.view.Load().(string)), text)
		return tea.Mouse{X: 5, Y: strings.Count(before, "\n"), Button: button}
	}
	p.program.Send(tea.MouseClickMsg(over("3 ○ docs", tea.MouseLeft)))
	if got := <-p.done; got != "jump docs" {
		t.Errorf("did %s", got)
	}
	p.shows("no jump docs")
	wheel := tea.MouseWheelMsg(over("Cover the backoff", tea.MouseWheelDown))
	p.program.Send(wheel)
	p.program.Send(wheel)
	p.shows("▌○ Update the docs")
}

func TestADigitIsTheSessionsOwnAndNGoesToTheMostUrgent(t *testing.T) {
	p := openTall(t, atNoon, 40)
	p.snapshots <- withInbox()
	p.shows("4 need you")
	for _, c := range []struct{ keys, want string }{{"4", "jump Split the router"}, {"n", "jump web"}, {"6rn7", "jump Add rate limits"}} {
		p.press([]rune(c.keys)...)
		if got := <-p.done; got != c.want {
			t.Errorf("%s did %s", c.keys, got)
		}
	}
}

func TestOnlyAYesRebuilds(t *testing.T) {
	p := openPane(t, atNoon)
	p.snapshots <- fullSnapshot()
	p.shows("s to sync")
	p.press('r', 'n', 'y', 's')
	if got := <-p.done; got != "sync" {
		t.Errorf("did %s", got)
	}
	p.shows("no sync today")
	p.press('r')
	p.shows("Rebuild the graph? y/n")
	p.press('y')
	if got := <-p.done; got != "rebuild" {
		t.Errorf("did %s", got)
	}

	locked := fullSnapshot()
	locked.Graph = cgc.ErrLocked.Gate("/shop")
	p.snapshots <- locked
	p.shows("busy")
	p.press('r', 'y', 's')
	if got := <-p.done; got != "sync" {
		t.Errorf("did %s to a locked graph", got)
	}
}
