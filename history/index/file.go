package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"agent-hud/internal/store"
)

const (
	// lockTimeout is far longer than any transaction, so only a stopped process makes another give up.
	lockTimeout = 10 * time.Second
	lockRetry   = 2 * time.Millisecond
	// growthStep replaces bbolt's, which doubles the file.
	growthStep = 32 << 10
	// growthLimit is far more than one transaction adds. It stops a damaged length that checkPages has not seen yet.
	growthLimit = 64 << 20
	// mapSize leaves room to grow. Each time that bbolt maps the file anew, it copies all that is to be written.
	mapSize = 32 << 20
)

// ErrBusy means that another process has kept the index locked for too long.
var ErrBusy = errors.New("the history is locked by another agent-hud process, which may be suspended")

// Path is the file of the index. It is in the data directory, so it outlasts the state directory.
func Path() string { return beside("index.db") }

func beside(name string) string { return store.DataPath("history", name) }

// locked runs do under the index's lock. The lock is a separate file, since the index is sometimes replaced.
func locked(ctx context.Context, exclusive bool, do func() error) error {
	if err := os.MkdirAll(filepath.Dir(Path()), store.DirMode); err != nil {
		return err
	}
	lock := flock.New(beside("lock"), flock.SetPermissions(store.FileMode))
	defer lock.Close()
	try := lock.TryRLockContext
	if exclusive {
		try = lock.TryLockContext
	}
	wait, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	if _, err := try(wait, lockRetry); err != nil {
		if ctx.Err() == nil && wait.Err() != nil {
			return ErrBusy
		}
		return err
	}
	return do()
}

// view reads the index. If there is none, it does nothing.
func view(ctx context.Context, read func(*tables) error) error {
	return transact(ctx, false, read)
}

// change runs one transaction that may write. It creates the index if there is none.
func change(ctx context.Context, write func(*tables) error) error {
	return transact(ctx, true, write)
}

// transact sets the index aside if it turns out to be damaged, and then returns errDamaged.
func transact(ctx context.Context, writable bool, do func(*tables) error) error {
	var file fs.FileInfo
	err := locked(ctx, writable, func() (err error) {
		if file, err = os.Stat(Path()); errors.Is(err, fs.ErrNotExist) {
			if !writable {
				return nil
			}
			if err = replace((*tables).restore); err == nil {
				file, err = os.Stat(Path())
			}
		}
		if err != nil {
			return err
		}
		return open(file, writable, do)
	})
	if errors.Is(err, errDamaged) {
		if failure := locked(ctx, true, func() error { return setAside(file, err) }); failure != nil {
			return failure
		}
	}
	return err
}

// open runs do on the index, whose lock the caller holds.
func open(file fs.FileInfo, writable bool, do func(*tables) error) (err error) {
	if !file.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", Path())
	} else if file.Size() == 0 {
		return fmt.Errorf("%w: it is empty", errDamaged)
	}
	// bbolt trusts its pages, so damage shows as a panic or as a fault in the mapped file.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	db, err := openBolt(Path(), writable)
	if _, system := errors.AsType[syscall.Errno](err); system || errors.Is(err, bolterrors.ErrTimeout) {
		return err
	} else if err != nil {
		return asDamage(err)
	}
	defer db.Close()
	db.MaxSize = int(file.Size()) + growthLimit
	tx, err := db.Begin(writable)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // After a commit there is nothing to undo.
	if tx.Size() > file.Size() {
		return fmt.Errorf("%w: it is cut short", errDamaged)
	}
	t, err := openTables(tx)
	if err == nil && writable {
		err = t.checkPages()
	}
	if err == nil {
		err = do(t)
	}
	if err != nil || !t.changed {
		return err
	}
	if err = tx.Commit(); errors.Is(err, bolterrors.ErrMaxSizeReached) {
		return asDamage(err)
	}
	return err
}

func openBolt(path string, writable bool) (*bolt.DB, error) {
	options := &bolt.Options{ReadOnly: !writable, Timeout: lockTimeout, PageSize: pageSize}
	if writable {
		options.InitialMmapSize = mapSize
	}
	db, err := bolt.Open(path, store.FileMode, options)
	if err == nil {
		db.AllocSize = growthStep
	}
	return db, err
}

// replace puts a new index in place, once fill has filled it. The caller holds the lock.
func replace(fill func(*tables) error) error {
	path := beside("new.db")
	_ = os.Remove(path) // A killed process may have left one.
	defer os.Remove(path)
	db, err := openBolt(path, true)
	if err != nil {
		return err
	}
	defer db.Close()
	db.NoSync, db.NoGrowSync = true, true // Nobody reads it before the rename, so one sync is enough.
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	t, err := createTables(tx, rand.Uint64()|1)
	if err != nil {
		return errors.Join(err, tx.Rollback())
	}
	defer func() { _ = t.tx.Rollback() }()
	if err := fill(t); err != nil {
		return err
	}
	if err := t.tx.Commit(); err != nil {
		return err
	}
	if err := db.Sync(); err != nil {
		return err
	}
	if err := os.Rename(path, Path()); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = dir.Sync() // Some file systems refuse.
	return dir.Close()
}
