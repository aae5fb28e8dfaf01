package attach

import (
	"context"
	"errors"
	"os"

	"github.com/gofrs/flock"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal"
)

// ErrTaken means that the terminal has a pane already.
var ErrTaken = errors.New("this terminal already has a pane")

// Claim makes the calling process the terminal's pane until it calls release. The caller must already handle
// SIGUSR1, and must read the hand-off afterwards.
func (s Slot) Claim() (release func(), err error) {
	lock := flock.New(s.path("pane.lock"), flock.SetPermissions(store.FileMode))
	if ours, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !ours {
		return nil, ErrTaken
	}
	release = func() {
		_ = os.Remove(s.panePath())
		_ = lock.Close()
	}
	self, err := proc.Self()
	if err == nil {
		err = store.Save(s.panePath(), self)
	}
	if err != nil {
		release()
		return nil, err
	}
	_ = os.Remove(s.openingPath())
	_ = os.Remove(s.openErrorPath())
	return release, nil
}

// claimed reports that some pane holds the lock.
func (s Slot) claimed() bool {
	lock := flock.New(s.path("pane.lock"), flock.SetPermissions(store.FileMode))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// FollowAgent places the pane beside the agent, and returns nil once the agent's terminal is gone.
func FollowAgent(ctx context.Context, rec registry.Record) error {
	go func() {
		if err := terminal.Place(ctx, rec.Terminal, splitFor(rec)); ctx.Err() == nil {
			store.Log("pane", err)
		}
	}()
	return terminal.WaitGone(ctx, rec.Terminal, rec.Process)
}

// StayClosed records that the user closed the pane, so that it does not reopen until another agent starts here.
func (s Slot) StayClosed() error {
	rec, err := s.Handoff()
	if err != nil {
		return err
	}
	return store.Save(s.closedPath(), rec.Process)
}
