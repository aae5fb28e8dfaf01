package index

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"

	"agent-hud/host"
	"agent-hud/internal/registry"
)

// account is one set of a host's records. It is remembered, since no later process may have its variables.
type account struct {
	Host string
	Env  host.Account
}

func (a account) key() string {
	return string(binary.BigEndian.AppendUint64(nil, digest(a.Host, fmt.Sprint(a.Env))))
}

// accountsOf returns the accounts of these sessions by their keys, and for a full update those of our own environment too.
func (u *updater) accountsOf(records []registry.Record) map[string]account {
	accounts := map[string]account{}
	add := func(name string, env map[string]string) {
		if h := u.historians[name]; h != nil {
			for _, found := range h.Accounts(env) {
				a := account{name, found}
				accounts[a.key()] = a
			}
		}
	}
	if u.searchAll {
		for name := range u.historians {
			add(name, nil)
		}
	}
	for i, rec := range records {
		// Most sessions have the same variables, and following them takes several system calls.
		if i == 0 || rec.Host != records[i-1].Host || !maps.Equal(rec.Env, records[i-1].Env) {
			add(rec.Host, rec.Env)
		}
	}
	return accounts
}

func (t *tables) loadAccounts() (map[string]account, error) {
	accounts := map[string]account{}
	return accounts, t.accounts.scan(nil, nil, func(key, value []byte) error {
		var a account
		err := unpack(value, &a)
		accounts[string(key)] = a
		return err
	})
}

func saveAccounts(ctx context.Context, accounts map[string]account) error {
	if len(accounts) == 0 {
		return nil
	}
	return change(ctx, func(t *tables) error {
		for key, a := range accounts {
			if err := t.accounts.save([]byte(key), a); err != nil {
				return err
			}
		}
		return t.saveBackup()
	})
}
