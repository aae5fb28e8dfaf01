// Package attach keeps one pane beside each agent terminal. This file is the hook's side, which rings
// the pane or asks for one; open.go opens it, and pane.go is the pane's side.
package attach

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// openingGrace is how long a pane that was asked for may take to appear.
const openingGrace = 5 * time.Second

// Slot is the files of one agent terminal, by its registry.PaneID key.
type Slot string

func (s Slot) path(name string) string { return filepath.Join(registry.TerminalDir(string(s)), name) }

func (s Slot) handoffPath() string { return s.path("handoff.json") } // the session to show
func (s Slot) panePath() string    { return s.path("pane.json") }    // the pane that is ready for signals
func (s Slot) closedPath() string  { return s.path("closed.json") }  // the agent whose pane the person closed
func (s Slot) openingPath() string { return s.path("opening.json") } // when a pane was last asked for
func (s Slot) refusalPath() string { return s.path("refusal.json") } // why none came

// Handoff is the session that the terminal's pane should show.
func (s Slot) Handoff() (registry.Record, error) { return store.Load[registry.Record](s.handoffPath()) }

// Show makes the pane beside the session's agent show it, opening one if need
// be. It waits for neither the multiplexer nor the pane.
func Show(rec registry.Record, now time.Time) error {
	if missing, err := ring(rec, now); !missing || err != nil {
		return err
	}
	program, err := binary.Main()
	if err != nil {
		return err
	}
	return proc.Detach(exec.Command(program, OpenCommand, rec.Terminal.Key()))
}

// ring hands the session to its terminal's pane, and reports whether one should be opened.
func ring(rec registry.Record, now time.Time) (missing bool, err error) {
	if !rec.Attended || rec.Terminal == (registry.PaneID{}) {
		return false, nil
	}
	seat := Slot(rec.Terminal.Key())
	shown, _ := seat.Handoff()
	if rec.Process.DescendsFrom(shown.Process) {
		return false, nil // an agent that the pane's own agent started
	}
	if err := store.Save(seat.handoffPath(), rec); err != nil {
		return false, err
	}
	if seat.signal(syscall.SIGUSR1) {
		return false, nil
	}
	if closedFor, _ := store.Load[proc.ID](seat.closedPath()); closedFor == rec.Process {
		return false, nil
	}
	if asked, _ := store.Load[time.Time](seat.openingPath()); now.Sub(asked).Abs() < openingGrace {
		return false, nil
	}
	return true, store.Save(seat.openingPath(), now)
}

func (s Slot) signal(sig syscall.Signal) (delivered bool) {
	pane, err := store.Load[proc.ID](s.panePath())
	return err == nil && pane.Signal(sig) == nil
}

// Hint tells the person what to do where no pane can be opened, once for each cause.
func Hint(rec registry.Record) string {
	cause := "this terminal cannot be split"
	if rec.Terminal != (registry.PaneID{}) {
		if Slot(rec.Terminal.Key()).OpenError() == "" {
			return ""
		}
		cause = rec.Terminal.Kind + " refused to open a pane"
	}
	path := store.Path("hints.json")
	given, _ := store.Load[[]string](path)
	if !rec.Attended || slices.Contains(given, cause) || store.Save(path, append(given, cause)) != nil {
		return ""
	}
	return "agent-hud: " + cause + ". Start `agent-hud` in any other pane, in this directory; `agent-hud doctor` says more."
}

// CloseEnded closes each pane that shows an agent of this host which has ended.
func CloseEnded(host string) {
	entries, _ := os.ReadDir(registry.TerminalDir(""))
	for _, entry := range entries {
		seat := Slot(entry.Name())
		if rec, err := seat.Handoff(); err == nil && rec.Host == host && !rec.Process.Alive() {
			seat.signal(syscall.SIGTERM)
		}
	}
}
