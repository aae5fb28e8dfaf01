package attach

import (
	"context"
	"errors"
	"os"

	"github.com/gofrs/flock"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// ErrTaken means that the terminal has a pane already.
var ErrTaken = errors.New("this terminal already has a pane")

// Take makes the calling process the terminal's pane, until it calls leave. It
// must be handling SIGUSR1 by now, and must read the hand-off afterwards.
func (s Seat) Take() (leave func(), err error) {
	lock := flock.New(s.path("pane.lock"), flock.SetPermissions(store.FileMode))
	if ours, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !ours {
		return nil, ErrTaken
	}
	leave = func() {
		_ = os.Remove(s.panePath())
		_ = lock.Close()
	}
	self, err := proc.Self()
	if err == nil {
		err = store.Save(s.panePath(), self)
	}
	if err != nil {
		leave()
		return nil, err
	}
	_ = os.Remove(s.openingPath())
	_ = os.Remove(s.refusalPath())
	return leave, nil
}

// Accompany settles the pane beside the agent, and returns nil once the agent's terminal is gone.
func Accompany(ctx context.Context, rec registry.Record) error {
	go func() {
		if err := rec.Terminal.Settle(ctx, split(rec)); ctx.Err() == nil {
			store.Log("pane", err)
		}
	}()
	return rec.Terminal.WaitGone(ctx, rec.Process)
}

// StayClosed notes that the person closed the pane, so that it does not come
// back until an agent is next started here.
func (s Seat) StayClosed() error {
	rec, err := s.Handoff()
	if err != nil {
		return err
	}
	return store.Save(s.closedPath(), rec.Process)
}
