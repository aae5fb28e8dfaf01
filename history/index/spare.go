package index

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"agent-hud/internal/store"
)

// spareFile is a second copy of what no host's records can tell again. A new index starts from it.
const spareFile = "spare.json"

// CoveragePath is a file that is written whenever the index gains an account or forgets a session.
func CoveragePath() string { return beside(spareFile) }

type spare struct {
	Accounts  []account                `json:"accounts"`
	Forgotten map[SessionKey]time.Time `json:"forgotten"`
}

// saveSpare follows each change to the accounts, or to what is forgotten.
func (t *tables) saveSpare() error {
	accounts, err := t.loadAccounts()
	if err != nil {
		return err
	}
	s := spare{Accounts: slices.Collect(maps.Values(accounts)), Forgotten: map[SessionKey]time.Time{}}
	err = t.forgotten.scan(nil, nil, func(key, value []byte) error {
		var cut time.Time
		err := unpack(value, &cut)
		s.Forgotten[sessionKeyAt(key)] = cut
		return err
	})
	if err != nil {
		return err
	}
	return store.Save(beside(spareFile), s)
}

func (t *tables) restoreSpare() error {
	s, err := store.Load[spare](beside(spareFile))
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
