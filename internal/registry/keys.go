package registry

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// keysLockTimeout bounds the wait for a process that froze while it gave out keys. The next listing tries again.
const keysLockTimeout = 250 * time.Millisecond

// Keys holds the agent that has each of the digits 1 to 9. A key belongs to a process, so it outlasts a session.
type Keys [9]proc.ID

// KeysPath is the file that holds the Keys.
func KeysPath() string { return store.Path("keys", "keys.json") }

// LoadKeys reads the keys that have been given out.
func LoadKeys() Keys {
	keys, _ := store.Load[Keys](KeysPath())
	return keys
}

// Of is the key of a session's agent, or 0. A session that was sent to the background has the key of its viewer.
func (k Keys) Of(rec Record) int {
	if owner := keyOwner(rec); owner != (proc.ID{}) {
		return slices.Index(k[:], owner) + 1
	}
	return 0
}

func keyOwner(rec Record) proc.ID { return cmp.Or(rec.Viewer, rec.Process) }

// AssignKeys gives the lowest free keys to those of these agents that have none, oldest first.
func AssignKeys(agents []Record) Keys {
	keys := LoadKeys()
	if keys.with(agents) == keys {
		return keys
	}
	dir := filepath.Dir(KeysPath())
	_ = os.MkdirAll(dir, store.DirMode)
	lock := store.NewLock(filepath.Join(dir, "lock"))
	defer lock.Close()
	ctx, cancel := context.WithTimeout(context.Background(), keysLockTimeout)
	defer cancel()
	_, err := lock.TryLockContext(ctx, time.Millisecond)
	if err == nil {
		err = store.Save(KeysPath(), LoadKeys().with(agents))
	}
	store.Log("keys", err)
	return LoadKeys()
}

func (k Keys) with(agents []Record) Keys {
	keyless := slices.DeleteFunc(slices.Clone(agents), func(rec Record) bool { return k.Of(rec) != 0 })
	slices.SortFunc(keyless, func(a, b Record) int { return a.Since.Compare(b.Since) })
	for _, rec := range keyless {
		free := slices.IndexFunc(k[:], func(owner proc.ID) bool {
			listed := slices.ContainsFunc(agents, func(rec Record) bool { return keyOwner(rec) == owner })
			return !listed && !keepsKey(owner)
		})
		if free < 0 {
			break
		} else if k.Of(rec) == 0 {
			k[free] = keyOwner(rec)
		}
	}
	return k
}

// keepsKey looks for itself, since the caller's list may be older than the keys.
func keepsKey(owner proc.ID) bool {
	if owner == (proc.ID{}) {
		return false
	} else if owner.Alive() {
		return true
	}
	rec, err := Current(owner)
	return err == nil && (rec.Running() || rec.diedLately())
}
