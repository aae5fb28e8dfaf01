package engine

import (
	"errors"
	"io"
	"os"

	"github.com/ncruces/go-sqlite3/vfs"
	"golang.org/x/sys/unix"
)

// The first connection to a database locks it while it recovers the write-ahead log, and an owner that starts
// just then may fail with "database is locked". So a database that no one has open is read without locks.
const unlockedVFS = "unlocked"

// inUse reports whether a connection is open. Each holds a lock on one byte of the log's index.
func inUse(path string) bool {
	const connectionByte = 128
	index, err := os.Open(path + "-shm")
	if err != nil {
		return false
	}
	defer index.Close()
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: connectionByte, Len: 1}
	return unix.FcntlFlock(index.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}

// unlocked is a file system for SQLite that locks, creates and deletes nothing.
type unlocked struct{ vfs.VFS }

func (unlocked) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, err := os.Open(name)
	if os.IsNotExist(err) && flags&vfs.OPEN_WAL != 0 {
		file, err = os.Open(os.DevNull)
	}
	if err != nil {
		return nil, flags, err
	}
	opened, err := file.Stat()
	if err != nil {
		return nil, flags, errors.Join(err, file.Close())
	}
	return unlockedFile{file, opened}, flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE) | vfs.OPEN_READONLY, nil
}

func (unlocked) Delete(string, bool) error { return nil }

type unlockedFile struct {
	*os.File
	opened os.FileInfo
}

// ReadAt fails once an owner has come and written, since pages from before and after may not fit together.
func (f unlockedFile) ReadAt(page []byte, offset int64) (int, error) {
	if !f.opened.Mode().IsRegular() {
		return 0, io.EOF
	}
	n, err := f.File.ReadAt(page, offset)
	if now, statErr := f.Stat(); statErr != nil || now.Size() != f.opened.Size() || !now.ModTime().Equal(f.opened.ModTime()) {
		return 0, errors.New("it changed while it was read")
	}
	return n, err
}

func (f unlockedFile) Size() (int64, error)                          { return f.opened.Size(), nil }
func (unlockedFile) Sync(vfs.SyncFlag) error                         { return nil }
func (unlockedFile) Lock(vfs.LockLevel) error                        { return nil }
func (unlockedFile) Unlock(vfs.LockLevel) error                      { return nil }
func (unlockedFile) CheckReservedLock() (bool, error)                { return false, nil }
func (unlockedFile) SectorSize() int                                 { return 0 }
func (unlockedFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return 0 }
