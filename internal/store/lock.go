package store

import (
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// NewLock returns a lock on a private file, not yet taken. A pipe in the file's place does not block it.
func NewLock(path string) *flock.Flock {
	return flock.New(path, flock.SetPermissions(FileMode), flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK))
}
