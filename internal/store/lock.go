package store

import (
	"errors"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// NewLock returns a lock on a private file, not yet taken. A pipe in the file's place does not block it.
func NewLock(path string) *flock.Flock {
	return flock.New(path, flock.SetPermissions(FileMode), flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK))
}

// Locked reports that some process holds the lock at path. The test takes a shared lock for a moment, so those who only
// test do not see each other. It avoids os.OpenFile, which would set up the poller in each prompt's hook.
func Locked(path string) (bool, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == nil {
		defer syscall.Close(fd)
		err = syscall.Flock(fd, syscall.LOCK_SH|syscall.LOCK_NB)
	}
	switch {
	case errors.Is(err, syscall.EWOULDBLOCK):
		return true, nil
	case err == nil, errors.Is(err, syscall.ENOENT):
		return false, nil
	}
	return false, &os.PathError{Op: "lock", Path: path, Err: err}
}
