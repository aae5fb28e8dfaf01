// Package attach keeps one pane beside the agents of each window. This file is the hook's side, which signals the
// pane or asks for one. open.go opens the pane, and pane.go is the pane's side.
package attach

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"syscall"
	"time"

	"agent-hud/fifo"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal"
)

// openTimeout is how long to wait for a requested pane before asking for another.
const openTimeout = 5 * time.Second

// Slot is the place for one pane beside an agent's terminal. Its value is the key of that terminal's
// registry.PaneID, which names the directory where the hook and the pane share their files.
type Slot string

func (s Slot) path(name string) string { return filepath.Join(registry.TerminalDir(string(s)), name) }

func (s Slot) handoffPath() string   { return s.path("handoff.json") } // the session to show
func (s Slot) panePath() string      { return s.path("pane.json") }    // the pane that is ready for signals
func (s Slot) lockPath() string      { return s.path("pane.lock") }    // held by that pane
func (s Slot) closedPath() string    { return s.path("closed.json") }  // the agent whose pane the user closed
func (s Slot) openingPath() string   { return s.path("opening.json") } // when a pane was last asked for
func (s Slot) openErrorPath() string { return s.path("refusal.json") } // why the terminal opened no pane

// Paths lists the files that Handoff reads.
func (s Slot) Paths() []string { return []string{s.handoffPath()} }

// Handoff is the session that the terminal's pane should show.
func (s Slot) Handoff() (registry.Record, error) { return store.Load[registry.Record](s.handoffPath()) }

// Show makes the pane beside the session's agent show it, opening one if need
// be. It waits for neither the multiplexer nor the pane.
func Show(rec registry.Record, now time.Time, atPrompt bool) error {
	if needsPane, err := handOff(rec, now, atPrompt); !needsPane || err != nil {
		return err
	}
	program, err := binary.Main()
	if err != nil {
		return err
	}
	return proc.Detach(exec.Command(program, OpenCommand, rec.Terminal.Key()))
}

// Continue moves a pane from the session of rec.Viewer to rec, in which that session goes on. It opens no pane.
func Continue(rec registry.Record) error {
	slot := Slot(rec.Terminal.Key())
	if shown, _ := slot.Handoff(); shown.Process != rec.Viewer && shown.Viewer != rec.Viewer {
		return nil
	}
	defer slot.signal()
	return store.Save(slot.handoffPath(), rec)
}

// handOff gives the session to its terminal's pane and signals it. It reports whether a pane has to be opened.
func handOff(rec registry.Record, now time.Time, atPrompt bool) (needsPane bool, err error) {
	if !rec.Attended || rec.Terminal == (registry.PaneID{}) {
		return false, nil
	}
	slot := Slot(rec.Terminal.Key())
	shown, _ := slot.Handoff()
	if rec.Viewer != (proc.ID{}) && rec.Viewer.Gone() {
		return false, nil // The session goes on, but no longer in this terminal.
	}
	if rec.Process.DescendsFrom(shown.Process) && rec.Viewer != shown.Process {
		return false, nil // The agent on show started this one, and keeps the pane.
	}
	if atPrompt && reflect.DeepEqual(shown, rec) && fifo.ForSession(rec.ID).HasReader() && slot.claimed() {
		return false, nil // The pane shows it. A signal would only have it ask the terminal for its layout.
	}
	if err := store.Save(slot.handoffPath(), rec); err != nil {
		return false, err
	}
	if slot.signal() || !atPrompt && terminal.OpensOnlyAtPrompt(rec.Terminal) {
		return false, nil
	}
	if closedFor, _ := store.Load[proc.ID](slot.closedPath()); closedFor == rec.Process || closedFor == rec.Viewer && closedFor != (proc.ID{}) {
		return false, nil
	}
	if asked, _ := store.Load[time.Time](slot.openingPath()); now.Sub(asked).Abs() < openTimeout {
		return false, nil
	}
	return true, store.Save(slot.openingPath(), now)
}

// signal tells the slot's pane to read the hand-off.
func (s Slot) signal() (delivered bool) {
	pane, err := store.Load[proc.ID](s.panePath())
	if pane.Unseen() {
		return s.claimed() // No signal reaches another PID namespace, so the pane also watches the hand-off.
	}
	return err == nil && pane.Signal(syscall.SIGUSR1) == nil
}

// Hint tells the user what to do when no pane can be opened. Each cause is reported only once.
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

// CloseEnded closes each pane that serves only agents of this host which have ended.
func CloseEnded(host string) {
	needed := map[proc.ID]bool{}
	entries, _ := os.ReadDir(registry.TerminalDir(""))
	for _, entry := range entries {
		slot := Slot(entry.Name())
		pane, _ := store.Load[proc.ID](slot.panePath())
		rec, _ := slot.Handoff()
		needed[pane] = needed[pane] || rec.Host != host || !rec.Process.Gone()
	}
	for pane, keep := range needed {
		if !keep {
			_ = pane.Signal(syscall.SIGTERM) // It may have gone already.
		}
	}
}
