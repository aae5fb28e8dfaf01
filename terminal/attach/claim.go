package attach

import (
	"errors"
	"os"

	"github.com/gofrs/flock"

	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// ErrTaken means that the terminal has a pane already.
var ErrTaken = errors.New("this terminal already has a pane")

// Claim is a process's right to be the pane of one terminal.
type Claim struct {
	slot Slot
	lock *flock.Flock
}

// Claim makes the calling process the terminal's pane. The caller must already handle SIGUSR1, and must read the
// hand-off afterwards.
func (s Slot) Claim() (*Claim, error) {
	c := &Claim{s, store.NewLock(s.lockPath())}
	if err := c.acquire(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Claim) acquire() error {
	if ours, err := c.lock.TryLock(); err != nil {
		return err
	} else if !ours {
		return ErrTaken
	}
	self, err := proc.Self()
	if err == nil {
		err = store.Save(c.slot.panePath(), self)
	}
	if err != nil {
		c.Release()
		return err
	}
	_ = os.Remove(c.slot.openingPath())
	_ = os.Remove(c.slot.openErrorPath())
	_ = os.Remove(c.slot.closedPath())
	return nil
}

// Renew takes the claim again after its files were deleted. It returns ErrTaken if a new pane came first.
func (c *Claim) Renew() error {
	if !c.isContested() {
		return nil
	}
	_ = c.lock.Unlock() // The lock may be on a deleted file.
	return c.acquire()
}

// isContested reports that a hook has asked for a pane, or that another has come. Missing files are not enough:
// writing while the directory is being deleted would make the deletion fail.
func (c *Claim) isContested() bool {
	if _, err := os.Stat(c.slot.openingPath()); err == nil {
		return true
	}
	pane, err := store.Load[proc.ID](c.slot.panePath())
	return err == nil && pane.PID != os.Getpid()
}

// Release leaves the terminal to the next pane.
func (c *Claim) Release() {
	if c.lock.Locked() {
		_ = os.Remove(c.slot.panePath())
		_ = c.lock.Close()
	}
}

// claimed reports that some pane holds the lock.
func (s Slot) claimed() bool {
	locked, _ := store.Locked(s.lockPath())
	return locked
}

// StayClosed records that the user closed the pane, so that it does not reopen until another agent starts here.
func (s Slot) StayClosed() error {
	rec, err := s.Handoff()
	if err != nil {
		return err
	}
	return store.Save(s.closedPath(), rec.Process)
}
