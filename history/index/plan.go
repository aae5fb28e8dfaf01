package index

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"agent-hud/host"
	"agent-hud/internal/registry"
)

const stampSize = 8

// account is one set of a host's records. It is remembered, since no later process may have its variables.
type account struct {
	Host string
	Env  host.Account
}

func (a account) key() string {
	return string(binary.BigEndian.AppendUint64(nil, digest(a.Host, fmt.Sprint(a.Env))))
}

// plan finds the transcripts to read.
func (u *updater) plan(ctx context.Context) ([]*job, error) {
	records := u.Only
	if u.everything {
		records = append(registry.All(), records...)
	}
	accounts, unknown, err := u.accounts(ctx, records)
	if err != nil {
		return nil, err
	}
	// The first time, this creates the index and waits for the disk.
	saved := make(chan error, 1)
	go func() { saved <- saveAccounts(ctx, unknown) }()
	var jobs []*job
	if u.everything {
		jobs = u.list(accounts)
	}
	// An agent can be told to keep a transcript outside of any account.
	listed := map[sessionKey]bool{}
	for _, j := range jobs {
		listed[j.sessionKey()] = true
	}
	for _, rec := range records {
		if h, key := u.historians[rec.Host], keyOf(rec.Host, rec.ID); h != nil && rec.Transcript != "" && !listed[key] {
			listed[key] = true
			rec = registry.Record{ID: rec.ID, Host: rec.Host, Transcript: rec.Transcript, Env: rec.Env}
			jobs = append(jobs, &job{PastSession: host.PastSession{Record: rec}, historian: h})
		}
	}
	if err := <-saved; err != nil {
		return nil, err
	}
	err = view(ctx, func(t *tables) (err error) {
		u.generation = t.generation
		jobs, err = t.unread(jobs)
		return err
	})
	sortByAge(jobs)
	return jobs, err
}

// sortByAge puts the oldest first. Blocks are then added at the end, which leaves few free pages in the file.
func sortByAge(jobs []*job) {
	changed := make(map[*job]time.Time, len(jobs))
	for _, j := range jobs {
		if info, err := os.Stat(j.Transcript); err == nil {
			changed[j] = info.ModTime()
		}
	}
	slices.SortStableFunc(jobs, func(a, b *job) int { return changed[a].Compare(changed[b]) })
}

// accounts returns every account that is known, and those of them that the index lacks.
func (u *updater) accounts(ctx context.Context, records []registry.Record) (accounts, unknown map[string]account, err error) {
	accounts = map[string]account{}
	add := func(name string, env map[string]string) {
		if h := u.historians[name]; h != nil {
			for _, found := range h.Accounts(env) {
				a := account{name, found}
				accounts[a.key()] = a
			}
		}
	}
	if u.everything {
		for name := range u.historians {
			add(name, nil)
		}
	}
	for _, rec := range records {
		add(rec.Host, rec.Env)
	}
	unknown = maps.Clone(accounts)
	err = view(ctx, func(t *tables) error {
		return t.accounts.scan(nil, nil, func(key, value []byte) error {
			var a account
			err := unpack(value, &a)
			accounts[string(key)] = a
			delete(unknown, string(key))
			return err
		})
	})
	return accounts, unknown, err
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
		return t.saveSpare()
	})
}

// list returns a job for each transcript of the accounts.
func (u *updater) list(accounts map[string]account) (jobs []*job) {
	seen := map[[3]string]bool{}
	for _, key := range slices.Sorted(maps.Keys(accounts)) {
		h := u.historians[accounts[key].Host]
		if h == nil {
			continue
		}
		sessions, err := h.PastSessions(accounts[key].Env)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			u.problems = append(u.problems, err)
		}
		for _, past := range sessions {
			if name := [3]string{past.Host, past.ID, past.Transcript}; !seen[name] {
				seen[name] = true
				jobs = append(jobs, &job{PastSession: past, historian: h})
			}
		}
	}
	return jobs
}

// unread drops the jobs whose stamps have not changed, and gives the others their bookmarks.
func (t *tables) unread(jobs []*job) (changed []*job, err error) {
	for _, j := range jobs {
		value, err := t.bookmarks.get(j.bookmarkKey())
		if err != nil {
			return nil, err
		}
		if value != nil {
			if j.Stamp != 0 && j.Stamp == binary.BigEndian.Uint64(value) {
				continue
			}
			if err := unpack(value[stampSize:], &j.bookmark); err != nil {
				return nil, err
			}
		}
		if _, err := t.forgotten.load(j.sessionKey().bytes(), &j.forgotten); err != nil {
			return nil, err
		}
		changed = append(changed, j)
	}
	return changed, nil
}
