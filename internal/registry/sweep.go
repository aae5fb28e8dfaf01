package registry

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"agent-hud/internal/store"
)

const (
	keepFor    = 14 * 24 * time.Hour
	sweepEvery = 24 * time.Hour
)

// Sweep removes the directories of sessions and terminals that have been unused for two weeks. It does the work at
// most once a day.
func Sweep(now time.Time) error {
	lastSweepPath := store.Path("swept.json")
	if last, err := store.Load[time.Time](lastSweepPath); err == nil && now.Sub(last).Abs() < sweepEvery {
		return nil
	}
	errs := []error{store.Save(lastSweepPath, now)}

	inUse := map[string]bool{}
	for _, rec := range list(LiveDir(), "") {
		if rec.Process.Alive() || rec.Process.Unseen() && now.Sub(lastEvent(rec.ID)) <= keepFor {
			inUse[Dir(rec.ID)], inUse[TerminalDir(rec.Terminal.Key())] = true, true
			inUse[seenPath(rec.ID)] = true
		} else if !rec.diedLately() {
			Unregister(rec.Process)
		}
	}
	for _, parent := range []string{store.Path("sessions"), SummaryDir(), SeenDir(), TerminalDir("")} {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			if dir := filepath.Join(parent, entry.Name()); !inUse[dir] && now.Sub(lastUsed(dir)) > keepFor {
				errs = append(errs, os.RemoveAll(dir))
			}
		}
	}
	return errors.Join(errs...)
}

// TerminalDir is the directory of the files about one agent's terminal.
func TerminalDir(key string) string { return store.Path("terminals", key) }

// lastUsed also checks the journal, because appending to a file does not update its directory's time.
func lastUsed(dir string) time.Time { return lastChange(dir, filepath.Join(dir, journalName)) }

func lastChange(paths ...string) (last time.Time) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}
