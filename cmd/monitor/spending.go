package monitor

import (
	"context"
	"os"
	"slices"
	"time"

	"agent-hud/history/index"
	"agent-hud/host/hook"
	"agent-hud/host/spent"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
)

const (
	// firstScanAfter lets the agent that started the monitor finish its own start.
	firstScanAfter = time.Second
	// scanEvery is how often to search for agents without hooks, while some agent works.
	scanEvery = 5 * time.Minute
	// countEvery is the least time between updates for the listed sessions.
	countEvery = 3 * time.Second
	// lastCountTimeout bounds the last update, as the monitor exits.
	lastCountTimeout = 2 * time.Second
	// clockCheck is how often to check the date, since timers stop while the computer sleeps.
	clockCheck = time.Minute
)

const (
	pricesChanged watch.Topics = 1 << iota
	coverageChanged
)

// spendCounter keeps the index up to date, and publishes what all agents have used.
type spendCounter struct {
	lists chan []session.Summary // holds the latest only
	stop  func()

	// The rest belongs to the goroutine of run.
	prices   *price.Table
	sessions []session.Summary
	// unread has the sessions with something new for the index, and stale is set if the sums must be made again.
	unread map[string]bool
	stale  bool
	// complete is set once a scan has succeeded. Until then any sum would be short.
	complete             bool
	scannedAt, countedAt time.Time
	paces                paces
	record               spent.Record
}

func (c *spendCounter) see(ctx context.Context, sessions []session.Summary) {
	if c.lists == nil {
		ctx, cancel := context.WithCancel(ctx)
		done := make(chan struct{})
		c.lists, c.stop = make(chan []session.Summary, 1), func() { cancel(); <-done }
		go func() {
			defer close(done)
			c.run(ctx)
		}()
	}
	if sessions == nil {
		c.stop()
	} else {
		replace(c.lists, sessions)
	}
}

func (c *spendCounter) run(ctx context.Context) {
	files := watch.New()
	defer files.Close()
	files.Watch(pricesChanged, price.Path())
	files.Watch(coverageChanged, index.CoveragePath())
	c.prices, c.unread, c.paces = price.Load(), map[string]bool{}, paces{}
	c.record.Monitor, _ = proc.Self()
	defer c.leave(ctx)

	due := time.NewTimer(firstScanAfter)
	for {
		select {
		case <-ctx.Done():
			return
		case list := <-c.lists:
			c.onSessions(list)
		case <-files.C:
			c.onFilesChanged(files.Take())
		case <-due.C:
			c.count(ctx)
		}
		if !c.scannedAt.IsZero() && ctx.Err() == nil {
			c.publish()
			due.Reset(c.nextCount(time.Now()))
		}
	}
}

// onFilesChanged has the sums made again after a correction of the prices, or after `forget`.
func (c *spendCounter) onFilesChanged(changed watch.Topics) {
	if changed&pricesChanged != 0 {
		c.prices, c.stale = price.Load(), true
	}
	if _, err := os.Stat(index.CoveragePath()); changed&coverageChanged != 0 && err == nil { // A deleted index must stay deleted.
		c.stale = true
	}
}

// onSessions marks as unread the sessions that are new, have used more tokens, or have left the list.
func (c *spendCounter) onSessions(list []session.Summary) {
	for _, s := range list {
		if i := indexOf(c.sessions, s.ID); i < 0 || c.sessions[i].Usage != s.Usage || c.sessions[i].Cwd != s.Cwd {
			c.unread[s.ID] = true
		}
	}
	for _, s := range c.sessions {
		if indexOf(list, s.ID) < 0 {
			c.unread[s.ID] = true
		}
	}
	c.sessions = list
	c.record.Forecasts = c.paces.forecast(list, accountOf, time.Now().UTC())
}

// nextCount is how long to wait before count has work, or should look at the date.
func (c *spendCounter) nextCount(now time.Time) time.Duration {
	switch {
	case len(c.unread) > 0 || c.stale:
		return c.countedAt.Add(countEvery).Sub(now)
	case c.record.DayEnds.IsZero():
		return clockCheck
	}
	return min(clockCheck, c.record.DayEnds.Sub(now))
}

// count does whatever is due. After a failure there are no figures until the next scan.
func (c *spendCounter) count(ctx context.Context) {
	working := slices.ContainsFunc(c.sessions, func(s session.Summary) bool { return s.Phase == session.Active })
	// The wall clock, which goes on while the computer sleeps.
	if c.scannedAt.IsZero() || (working || len(c.unread) > 0) && time.Since(c.scannedAt.Round(0)).Abs() >= scanEvery {
		err := scanInChild(ctx)
		if ctx.Err() != nil {
			return
		}
		store.Log("index", err)
		c.complete, c.stale, c.scannedAt = err == nil, true, time.Now()
	}
	otherDay := !c.record.DayEnds.IsZero() && c.record.Totals(session.Summary{}, time.Now()) == nil
	if len(c.unread) == 0 && !c.stale && !otherDay {
		return
	}
	var sums session.Spent
	err := c.readSessions(ctx)
	if err == nil && c.complete {
		sums, err = addUp(c.prices, c.sessions, time.Now())
	}
	if ctx.Err() != nil {
		return
	}
	if store.Log("index", err); err != nil {
		c.complete = false // The next scan reads what was missed.
	}
	clear(c.unread)
	sums.Forecasts = c.record.Forecasts
	c.record.Spent, c.stale, c.countedAt = sums, false, time.Now()
}

// readSessions puts the unread sessions into the index.
func (c *spendCounter) readSessions(ctx context.Context) error {
	var only []registry.Record
	for id := range c.unread {
		if rec, err := registry.Load(id); err == nil {
			only = append(only, rec)
		}
	}
	if only == nil {
		return nil
	}
	return updateIndex(ctx, c.prices, only)
}

// publish writes the record, unless it is as it was.
func (c *spendCounter) publish() {
	c.record.BeganToday = beganToday(c.sessions, c.record.DayBegan)
	if _, err := os.Stat(hook.MonitorLockPath()); err == nil { // A deleted state directory must stay deleted.
		store.Log("index", store.Save(spent.Path(), c.record))
	}
}

// leave withdraws the record, and keeps what the last sessions spent before their hosts delete it.
func (c *spendCounter) leave(ctx context.Context) {
	_ = os.Remove(spent.Path())
	select {
	case list := <-c.lists:
		c.onSessions(list)
	default:
	}
	c.onSessions(nil)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastCountTimeout)
	defer cancel()
	if err := c.readSessions(ctx); ctx.Err() == nil {
		store.Log("index", err)
	}
}
