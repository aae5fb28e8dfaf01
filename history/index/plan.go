package index

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"agent-hud/host"
	"agent-hud/internal/parallel"
	"agent-hud/internal/registry"
)

// known is what the index holds when an update starts.
type known struct {
	accounts map[string]account
	// stamps is loaded only for a full update.
	stamps map[transcriptKey]uint64
}

// plan finds the transcripts to read.
func (u *updater) plan(ctx context.Context) ([]*job, error) {
	var records []registry.Record
	var accounts map[string]account
	var searching sync.WaitGroup
	searching.Go(func() {
		if records = u.Only; u.searchAll {
			records = append(registry.All(), records...)
		}
		accounts = u.accountsOf(records)
	})
	before, err := u.loadKnown(ctx)
	if searching.Wait(); err != nil {
		return nil, err
	}
	added := maps.Clone(accounts)
	maps.DeleteFunc(added, func(key string, _ account) bool { return before.accounts[key].Host != "" })
	maps.Copy(accounts, before.accounts)

	// The first time, this creates the index and waits for the disk.
	saved := make(chan error, 1)
	go func() { saved <- saveAccounts(ctx, added) }()
	var listed [][]host.PastSession
	if u.searchAll {
		listed = u.list(accounts)
	}
	jobs := slices.Concat(u.changed(listed, before.stamps), u.unlisted(records, listed))
	if err := <-saved; err != nil || len(jobs) == 0 {
		return nil, err
	}
	sortByAge(jobs)
	return jobs, view(ctx, func(t *tables) error {
		if len(before.stamps) > 0 && t.generation != u.generation {
			return errReplaced // The new index may lack what those stamps stand for.
		}
		u.generation = t.generation
		return t.loadBookmarks(jobs)
	})
}

func (u *updater) loadKnown(ctx context.Context) (k known, _ error) {
	err := view(ctx, func(t *tables) (err error) {
		u.generation = t.generation
		if k.accounts, err = t.loadAccounts(); err != nil || !u.searchAll {
			return err
		}
		k.stamps = make(map[transcriptKey]uint64, min(t.stamps.bucket.Sequence(), uint64(t.tx.Size())/elementSize))
		return t.stamps.scan(nil, nil, func(key, value []byte) error {
			k.stamps[transcriptKeyAt(key)] = binary.BigEndian.Uint64(value)
			return nil
		})
	})
	return k, err
}

// list returns the sessions of each account.
func (u *updater) list(accounts map[string]account) [][]host.PastSession {
	var mu sync.Mutex
	return parallel.Map(slices.Sorted(maps.Keys(accounts)), func(key string) []host.PastSession {
		h := u.historians[accounts[key].Host]
		if h == nil {
			return nil
		}
		sessions, err := h.PastSessions(accounts[key].Env)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			mu.Lock()
			defer mu.Unlock()
			u.problems = append(u.problems, err)
		}
		return sessions
	})
}

// changed returns a job for each transcript that has another stamp than when it was read.
func (u *updater) changed(listed [][]host.PastSession, stamps map[transcriptKey]uint64) (jobs []*job) {
	taken := map[transcriptKey]bool{} // Two accounts can lead to one transcript.
	for _, sessions := range listed {
		for _, past := range sessions {
			if key := transcriptKeyOf(&past.Record); (past.Stamp == 0 || past.Stamp != stamps[key]) && !taken[key] {
				taken[key] = true
				jobs = append(jobs, &job{PastSession: past, historian: u.historians[past.Host]})
			}
		}
	}
	return jobs
}

// unlisted returns a job for each record whose session is not listed. An agent can be told to keep a transcript outside of any account.
func (u *updater) unlisted(records []registry.Record, listed [][]host.PastSession) (jobs []*job) {
	missing := make(map[SessionKey]bool, len(records))
	for _, rec := range records {
		missing[keyOf(rec.Host, rec.ID)] = true
	}
	for _, sessions := range listed {
		for _, past := range sessions {
			delete(missing, keyOf(past.Host, past.ID))
		}
	}
	for _, rec := range records {
		if h, key := u.historians[rec.Host], keyOf(rec.Host, rec.ID); h != nil && rec.Transcript != "" && missing[key] {
			delete(missing, key)
			rec = registry.Record{ID: rec.ID, Host: rec.Host, Transcript: rec.Transcript, Env: rec.Env}
			jobs = append(jobs, &job{PastSession: host.PastSession{Record: rec}, historian: h})
		}
	}
	return jobs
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

// loadBookmarks tells each job where to start, and what to pass over.
func (t *tables) loadBookmarks(jobs []*job) error {
	for _, j := range jobs {
		if _, err := t.bookmarks.load(transcriptKeyOf(&j.Record).bytes(), &j.bookmark); err != nil {
			return err
		}
		if _, err := t.forgotten.load(j.sessionKey().bytes(), &j.forgotten); err != nil {
			return err
		}
	}
	return nil
}
