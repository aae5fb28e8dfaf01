package index

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"agent-hud/internal/store"
)

// backupFile is a second copy of what cannot be rebuilt from the hosts' records. An index that replaces a damaged one starts from it.
const backupFile = "backup.json"

// CoveragePath is a file that is written whenever the index gains an account or forgets a session.
func CoveragePath() string { return beside(backupFile) }

type backup struct {
	Accounts  []account                `json:"accounts"`
	Forgotten map[SessionKey]time.Time `json:"forgotten"`
}

// saveBackup must follow each change to the accounts, or to what is forgotten.
func (t *tables) saveBackup() error {
	accounts, err := t.loadAccounts()
	if err != nil {
		return err
	}
	s := backup{Accounts: slices.Collect(maps.Values(accounts)), Forgotten: map[SessionKey]time.Time{}}
	err = t.forgotten.scan(nil, nil, func(key, value []byte) error {
		var cut time.Time
		err := unpack(value, &cut)
		s.Forgotten[sessionKeyAt(key)] = cut
		return err
	})
	if err != nil {
		return err
	}
	return store.Save(beside(backupFile), s)
}

func (t *tables) restoreBackup() error {
	s, err := store.Load[backup](beside(backupFile))
	if !errors.Is(err, fs.ErrNotExist) {
		store.Log("history", err)
	}
	var errs []error
	for _, a := range s.Accounts {
		errs = append(errs, t.accounts.save([]byte(a.key()), a))
	}
	for key, cut := range s.Forgotten {
		errs = append(errs, t.forgotten.save(key.bytes(), cut))
	}
	return errors.Join(errs...)
}
