// Package monitor is the background process that does what must happen with no pane open. Each state directory has one,
// for as long as a session that runs our hooks is listed.
package monitor

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"agent-hud/feed"
	"agent-hud/host/hook"
	"agent-hud/internal/binary"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/terminal/notify"
)

const (
	// linger is how long the monitor stays with no session, as between one and the next of the same agent.
	linger = time.Second
	// A hook holds the lock for a moment to learn whether a monitor runs, so a starting one tries more than once.
	lockTimeout, lockRetry = 500 * time.Millisecond, 20 * time.Millisecond
	// focusPoll is how often to ask a terminal that does not report the focus itself, while a turn there is unseen.
	focusPoll = 3 * time.Second
)

// An observer is given the latest list of sessions after each change, and nil when the monitor leaves.
// Each runs in a goroutine of its own, so a slow one holds up no other, but may skip lists.
type observer func(context.Context, []session.Summary)

func newObservers() []observer {
	return []observer{
		new(turnRecorder).see,
		new(notify.Watcher).See,
		new(seenMarker).see,
		new(statusBars).see,
		new(sidebars).see,
		new(spendCounter).see,
		saveQueue,
	}
}

var (
	errNoSessions = errors.New("no session is listed")
	errUpgraded   = errors.New("the program was replaced")
)

// Run is the monitor. It returns at once if there is one already.
func Run(ctx context.Context) error {
	for {
		switch err := runLocked(ctx); {
		case errors.Is(err, errUpgraded):
			return syscall.Exec(binary.Path(), []string{binary.Path(), hook.MonitorCommand}, os.Environ())
		case !errors.Is(err, errNoSessions):
			return err
		case !anyHooked(feed.Sessions()): // An agent that came while we still held the lock has started no monitor.
			return nil
		}
	}
}

// anyHooked is false once only agents that never ran our hook are left, as after an uninstall. They did not ask for a monitor.
func anyHooked(list []session.Summary) bool {
	return slices.ContainsFunc(list, func(s session.Summary) bool {
		rec, err := registry.Load(s.ID)
		return err != nil || !rec.Found
	})
}

func runLocked(ctx context.Context) error {
	lock := store.NewLock(hook.MonitorLockPath())
	defer lock.Close()
	trying, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	if ours, err := lock.TryLockContext(trying, lockRetry); !ours {
		if trying.Err() != nil {
			return nil
		}
		return err
	}
	return follow(ctx, newObservers())
}

// follow feeds the observers until there is a reason to leave.
func follow(ctx context.Context, observers []observer) error {
	files := watch.New()
	defer files.Close()
	files.Watch(1, hook.MonitorLockPath(), binary.Path(), store.Path()) // The last shows if the state directory is moved.
	lock, err := os.Stat(hook.MonitorLockPath())
	if err != nil {
		return nil //nolint:nilerr // The state directory has just been deleted.
	}
	program, _ := os.Stat(binary.Path())

	publish, finish := start(observers)
	defer finish()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lists, empty := feed.FollowSessions(ctx), time.NewTimer(linger)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-empty.C:
			return errNoSessions
		case list := <-lists:
			if empty.Stop(); !anyHooked(list) {
				empty.Reset(linger)
			}
			publish(list)
		case <-files.C:
			files.Take()
			if now, _ := os.Stat(hook.MonitorLockPath()); !os.SameFile(lock, now) {
				return nil
			}
			if now, err := os.Stat(binary.Path()); err == nil && !os.SameFile(program, now) {
				return errUpgraded
			}
		}
	}
}

// start runs the observers. finish gives each the empty list, and waits until they are done.
func start(observers []observer) (publish func([]session.Summary), finish func()) {
	var running sync.WaitGroup
	var mailboxes []chan []session.Summary
	for _, observe := range observers {
		mailbox := make(chan []session.Summary, 1)
		mailboxes = append(mailboxes, mailbox)
		running.Go(func() {
			for list := range mailbox {
				observe(context.Background(), list) // They must be able to tidy up after a signal.
			}
		})
	}
	publish = func(list []session.Summary) {
		for _, mailbox := range mailboxes {
			replace(mailbox, list)
		}
	}
	return publish, func() {
		publish(nil)
		for _, mailbox := range mailboxes {
			close(mailbox)
		}
		running.Wait()
	}
}

// replace puts a list in a mailbox of one slot, in the place of any that is still unread.
func replace(mailbox chan []session.Summary, list []session.Summary) {
	select {
	case <-mailbox:
	default:
	}
	mailbox <- list
}
