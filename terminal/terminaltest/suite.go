// Package terminaltest is the conformance suite that every terminal's adapter passes. It runs against the real
// program where there is one, and otherwise against a Model.
package terminaltest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"agent-hud/internal/registry"
	"agent-hud/terminal"
)

// Columns is the width of the window that a Driver starts with.
const Columns = 160

const (
	paneWidth    = 40
	waitTimeout  = 20 * time.Second
	pollInterval = 10 * time.Millisecond
)

// hostile holds what a shell, AppleScript, a tmux format, strftime or an option parser would act on.
var hostile = []string{"--help", "two words", `it's "quoted"`, "$(echo run)", "`echo run`", "$HOME", `a\b\\`, "#{pane_id}", "%H!x", "a;b", "end;"}

// An Ability is something that not every terminal has.
type Ability string

// The abilities that a Suite may rule out.
const (
	Left    Ability = "open on the left"
	Width   Ability = "set the width"
	Jump    Ability = "jump"
	InSight Ability = "tell what is in sight"
	// NotifyText is ruled out where a notification is only the bell.
	NotifyText Ability = "show a notification's text"
	Screen     Ability = "give a pane's text"
)

// A Pane is what a Driver sees of one pane.
type Pane struct {
	Width   int
	Focused bool
}

// A Driver plays the user of one terminal, without the adapter's help.
type Driver interface {
	// Panes lists the panes of the agent's tab from left to right.
	Panes() []Pane
	// Leave takes the user to another tab.
	Leave()
	// Notices is all that the user has been shown, with "\a" for the bell.
	Notices() string
	// Quit makes the terminal unreachable.
	Quit()
}

// Suite describes one terminal.
type Suite struct {
	Kind string
	// Start starts the terminal, Columns wide, with the user looking at one pane that runs the command.
	Start func(t *testing.T, command []string) Driver
	// Cannot gives the reason for each ability that the terminal lacks.
	Cannot map[Ability]string
	// WidthSlack is by how many columns the width may be off.
	WidthSlack int
}

// A fixture is a running terminal with an agent in it.
type fixture struct {
	Suite
	Driver
	agent started
	pane  registry.PaneID
}

// Run checks the adapter. Each check has a terminal of its own.
func (s Suite) Run(t *testing.T) {
	for _, check := range []struct {
		name string
		run  func(fixture, *testing.T)
	}{
		{"open right and close", func(f fixture, t *testing.T) { f.openAndClose(t, false) }},
		{"open left and close", func(f fixture, t *testing.T) { f.openAndClose(t, true) }},
		{"in sight and jump", fixture.inSightAndJump},
		{"notify", fixture.notify},
		{"screen", fixture.screen},
		{"agent's pane closes", fixture.agentCloses},
		{"no answer", fixture.noAnswer},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(s.start(t), t) })
	}
}

// start also checks that the adapter locates the agent, by the variables that the terminal gave it.
func (s Suite) start(t *testing.T) fixture {
	agent := newProgram(t, job{})
	f := fixture{Suite: s, Driver: s.Start(t, agent.command())}
	f.agent = agent.await(t)
	if f.pane = f.agent.Pane; f.pane.Kind != s.Kind {
		t.Fatalf("the agent was located at %+v", f.pane)
	}
	return f
}

func (s Suite) can(ability Ability) bool { return s.Cannot[ability] == "" }

func (s Suite) need(t *testing.T, ability Ability) {
	if !s.can(ability) {
		t.Skipf("%s cannot %s: %s", s.Kind, ability, s.Cannot[ability])
	}
}

func (f fixture) openAndClose(t *testing.T, left bool) {
	split := terminal.Split{Left: left, Width: paneWidth}
	pane := newProgram(t, job{Beside: f.pane, Split: split})
	split.Command = append(pane.command(), hostile...)
	must(t, terminal.Open(t.Context(), f.pane, split))
	opened := pane.await(t)
	if !slices.Equal(opened.Args, hostile) || opened.Error != "" {
		t.Errorf("the pane got the arguments %q, and the error %q", opened.Args, opened.Error)
	}
	ours := 1
	if left && f.can(Left) { // A terminal that cannot must still open the pane.
		ours = 0
	}
	f.until(t, "the pane has its side and width, and the agent has the focus", func() bool {
		panes := f.Panes()
		if len(panes) != 2 {
			return false
		}
		off := panes[ours].Width - paneWidth
		return panes[1-ours].Focused && (max(off, -off) <= f.WidthSlack || !f.can(Width))
	})
	must(t, opened.Process.Signal(syscall.SIGTERM))
	f.until(t, "the pane has closed with its program", func() bool { return len(f.Panes()) == 1 })
}

func (f fixture) inSightAndJump(t *testing.T) {
	sightIs := func(want bool) func() bool {
		return func() bool {
			got, err := terminal.Visible(t.Context(), f.pane)
			return !f.can(InSight) && !got || err == nil && got == want && terminal.HasFocus(t.Context(), f.pane) == want
		}
	}
	f.until(t, "the agent is in sight", sightIs(true))
	f.Leave()
	f.until(t, "the agent is out of sight", sightIs(false))
	for _, entry := range f.agent.Env { // The user jumps from within this terminal.
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			t.Setenv(name, value)
		}
	}
	err := terminal.Focus(t.Context(), f.pane)
	if !f.can(Jump) && err == nil {
		t.Error("a jump that cannot be made gave no error")
	}
	f.need(t, Jump)
	must(t, err)
	f.until(t, "the agent has the focus", func() bool { return slices.ContainsFunc(f.Panes(), func(p Pane) bool { return p.Focused }) })
	f.until(t, "the agent is in sight again", sightIs(true))
}

func (f fixture) notify(t *testing.T) {
	text := strings.Join(hostile, " ")
	f.Leave()
	must(t, terminal.Notify(t.Context(), f.pane, f.agent.Process, text))
	if !f.can(NotifyText) {
		text = "\a"
	}
	f.until(t, "the user is shown "+text, func() bool { return strings.Contains(f.Notices(), text) })
}

func (f fixture) screen(t *testing.T) {
	if _, err := terminal.Screen(t.Context(), f.pane); errors.Is(err, errors.ErrUnsupported) == f.can(Screen) {
		t.Fatalf("got %v from a terminal that lacks only %q", err, slices.Sorted(maps.Keys(f.Cannot)))
	}
	f.need(t, Screen)
	f.until(t, "the agent's text is read", func() bool {
		text, _ := terminal.Screen(t.Context(), f.pane)
		return slices.Contains(strings.Split(strings.ReplaceAll(text, "\r", ""), "\n"), greeting)
	})
}

func (f fixture) agentCloses(t *testing.T) {
	f.Leave() // Another tab keeps the terminal running.
	early, cancel := context.WithTimeout(t.Context(), 10*pollInterval)
	defer cancel()
	if terminal.WaitGone(early, f.pane, f.agent.Process) == nil {
		t.Error("an open pane was taken for closed")
	}
	must(t, f.agent.Process.Signal(syscall.SIGTERM))
	ctx, cancel := context.WithTimeout(t.Context(), waitTimeout)
	defer cancel()
	must(t, terminal.WaitGone(ctx, f.pane, f.agent.Process))
}

func (f fixture) noAnswer(t *testing.T) {
	f.Quit()
	if terminal.Open(t.Context(), f.pane, terminal.Split{Command: []string{"sleep", "1"}, Width: paneWidth}) == nil {
		t.Error("Open gave no error")
	}
	if terminal.Focus(t.Context(), f.pane) == nil {
		t.Error("Focus gave no error")
	}
	if visible, err := terminal.Visible(t.Context(), f.pane); visible || err == nil && f.can(InSight) {
		t.Errorf("Visible gave %v, %v", visible, err)
	}
	if terminal.HasFocus(t.Context(), f.pane) {
		t.Error("the pane still has the focus")
	}
}

func (f fixture) until(t *testing.T, what string, done func() bool) {
	t.Helper()
	if !eventually(done) {
		t.Fatalf("never true: %s\npanes: %+v\nnotices: %q", what, f.Panes(), f.Notices())
	}
}

func eventually(done func() bool) bool {
	for began := time.Now(); !done(); time.Sleep(pollInterval) {
		if time.Since(began) > waitTimeout {
			return false
		}
	}
	return true
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Await waits until something is true, or ends the test.
func Await(t *testing.T, what string, done func() bool) {
	t.Helper()
	if !eventually(done) {
		t.Fatal("gave up waiting for " + what)
	}
}
