package feed

import (
	"context"
	"time"

	"agent-hud/host/spent"
	"agent-hud/session"
)

// addSpent adds what the monitor knows of all agents.
func (snap *Snapshot) addSpent(all session.Spent, now time.Time) {
	snap.Spent, snap.Session.Limits = all.Totals(snap.Session, now), all.Limits(snap.Session, now)
}

// readSpent reads the monitor's record, and again once that monitor has ended: a killed one leaves it behind.
func (f *feed) readSpent(ctx context.Context) {
	last := f.spent.Monitor
	f.spent = spent.Load()
	if monitor := f.spent.Monitor; monitor != last {
		if waiting := f.monitorScope.renew(ctx); monitor.Alive() {
			go func() {
				if monitor.Wait(waiting) == nil {
					f.post(waiting, func() { f.readSpent(ctx) })
				}
			}()
		}
	}
}
