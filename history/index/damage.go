package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"agent-hud/host/all"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
	"agent-hud/session/price"
)

// These files are beside the index.
const (
	damagedPrefix = "damaged-"
	// noticeFile holds the path of a damaged index until the user has been told of it.
	noticeFile = "notice"
	// rebuildFile holds that path too, from when it is set aside until every account has been read again.
	rebuildFile = "rebuild"
)

const pathLimit = 8 << 10

// attempts bounds how often work starts over because the index was damaged or replaced.
const attempts = 4

var (
	errDamaged  = errors.New("the history is damaged")
	errReplaced = errors.New("the history was replaced while it was updated")
)

// rebuildHosts are read when a query finds damage.
var rebuildHosts = all.Hosts

// setAside moves a damaged index away, unless another process has done so. The caller holds the lock.
func setAside(damaged fs.FileInfo, cause error) error {
	if now, err := os.Stat(Path()); err != nil || !os.SameFile(now, damaged) {
		return nil //nolint:nilerr // It has been moved.
	}
	store.Log("history", cause)
	path := beside(damagedPrefix + time.Now().UTC().Format("20060102-150405.000000") + ".db")
	if err := errors.Join(store.WriteFile(beside(rebuildFile), []byte(path)), store.WriteFile(beside(noticeFile), []byte(path))); err != nil {
		return err
	}
	return os.Rename(Path(), path)
}

func needsRebuild() bool {
	_, err := os.Stat(beside(rebuildFile))
	return err == nil
}

// restore fills an index that replaces a damaged one. If the user deleted the old one, it stays empty.
func (t *tables) restore() error {
	if !needsRebuild() {
		return nil
	}
	if err := t.restoreBackup(); err != nil {
		return err
	}
	return t.salvage()
}

// TakeDamageNotice returns where a damaged index was moved to, or "" if none was since the last call.
// Any update or query can find damage, so call it after them, and only where a person sees the answer.
func TakeDamageNotice() string {
	path, err := regular.Read(beside(noticeFile), pathLimit)
	if err != nil || os.Remove(beside(noticeFile)) != nil {
		return ""
	}
	return string(path)
}

// withRepair runs a query, after rebuilding the index if that is or turns out to be damaged.
func withRepair(query func(context.Context) error) (err error) {
	ctx := context.Background()
	for range attempts {
		if needsRebuild() {
			if _, err := Update(ctx, Options{Hosts: rebuildHosts(), Prices: price.Load()}); err != nil {
				return err
			}
		}
		if err = query(ctx); !errors.Is(err, errDamaged) && (err != nil || !needsRebuild()) {
			break
		}
	}
	return err
}
