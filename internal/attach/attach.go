// Package attach keeps one pane beside each agent terminal. This file is the
// hook's side, which opens the pane or rings it; pane.go is the pane's. It may
// import config, proc, registry, store and terminal.
package attach

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/terminal"
)

// Flag is the option that tells a pane which terminal it serves.
const Flag = "terminal"

const (
	// openingGrace is how long a pane that was asked for may take to appear.
	openingGrace = 5 * time.Second
	narrowest    = 28
)

// Seat is the files of one agent terminal, by its terminal.Spot key.
type Seat string

func (s Seat) path(name string) string { return filepath.Join(registry.TerminalDir(string(s)), name) }

func (s Seat) handoffPath() string { return s.path("handoff.json") } // the session to show
func (s Seat) panePath() string    { return s.path("pane.json") }    // the pane that is ready for signals
func (s Seat) closedPath() string  { return s.path("closed.json") }  // the agent whose pane the person closed
func (s Seat) openingPath() string { return s.path("opening.json") } // when a pane was last asked for

// Handoff is the session that the terminal's pane should show.
func (s Seat) Handoff() (registry.Record, error) { return store.Load[registry.Record](s.handoffPath()) }

// Show makes the pane beside the session's agent show it, opening one if need
// be. It waits for neither the multiplexer nor the pane.
func Show(rec registry.Record, now time.Time) error {
	if !rec.Attended || rec.Terminal == (terminal.Spot{}) {
		return nil
	}
	seat := Seat(rec.Terminal.Key())
	shown, _ := seat.Handoff()
	if rec.Process.DescendsFrom(shown.Process) {
		return nil // an agent that the pane's own agent started
	}
	if err := store.Save(seat.handoffPath(), rec); err != nil {
		return err
	}
	if pane, err := store.Load[proc.ID](seat.panePath()); err == nil && pane.Signal(syscall.SIGUSR1) == nil {
		return nil
	}
	if closedFor, _ := store.Load[proc.ID](seat.closedPath()); closedFor == rec.Process {
		return nil
	}
	if asked, _ := store.Load[time.Time](seat.openingPath()); now.Sub(asked).Abs() < openingGrace {
		return nil
	}
	if err := store.Save(seat.openingPath(), now); err != nil {
		return err
	}
	return open(rec, seat)
}

func open(rec registry.Record, seat Seat) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	pane := config.Load(rec.Root).Pane
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil {
		// In a small window the agent keeps the larger part.
		pane.Width = min(pane.Width, max(narrowest, columns*2/5))
	}
	return rec.Terminal.Open(terminal.Split{
		Command: []string{self, "--" + Flag, string(seat)},
		Env:     paneEnv(),
		Left:    pane.Side == "left",
		Width:   pane.Width,
	})
}

// paneEnv is what the pane needs of the agent's environment, since it starts
// with the multiplexer's.
func paneEnv() []string {
	env := []string{store.HomeEnv + "=" + store.Path()}
	for _, name := range append(config.EnvNames(), "PATH", "NO_COLOR", "COLORFGBG", "LANG", "LC_ALL", "LC_CTYPE") {
		env = append(env, name+"="+os.Getenv(name))
	}
	return env
}
