package hook

import "agent-hud/internal/store"

// MonitorCommand is the hidden command of agent-hud that watches over all sessions in the background.
const MonitorCommand = "monitor"

// MonitorLockPath is the file that the monitor keeps locked while it runs.
func MonitorLockPath() string { return store.Path("monitor.lock") }

// EnsureMonitor starts the monitor, unless it runs. It does not wait for it.
func EnsureMonitor() error {
	if running, err := store.Locked(MonitorLockPath()); running || err != nil {
		return err
	}
	return startCopy("/", MonitorCommand)
}
