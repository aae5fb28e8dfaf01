package feed

import (
	"bytes"
	"path/filepath"
	"strings"

	"agent-hud/fifo"
	"agent-hud/internal/pack"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
)

// cacheEntry is a summary with the file positions that it covers.
// With State it is a checkpoint, from which another reader can go on.
type cacheEntry struct {
	Key     string // see cacheKey
	Process proc.ID
	Exited  bool
	Journal fifo.Position
	Clock   hookClock
	Source  []byte

	Summary session.Summary
	// Loading marks a summary whose figures are not known yet.
	Loading bool
	Reader  proc.ID
	State   []byte
}

func checkpointPath(id string) string { return filepath.Join(registry.Dir(id), "checkpoint") }

// cacheKey identifies all that a session's state depends on, apart from its files' text.
func cacheKey(rec registry.Record, prices *price.Table) string {
	return strings.Join([]string{rec.Root, rec.Dir, rec.Transcript, prices.Digest()}, "\x00")
}

func (r *reader) cacheEntry() cacheEntry {
	return cacheEntry{
		Key: cacheKey(r.rec, r.prices), Process: r.rec.Process, Exited: !r.exitedAt.IsZero(),
		Journal: r.journal.Position, Clock: r.clock, Source: r.sourceProgress(), Summary: r.summary(), Loading: r.loading() || r.sourceErr != nil,
	}
}

func (r *reader) sourceProgress() []byte {
	if r.source == nil {
		return nil
	}
	raw, err := pack.Encode(r.source.Progress())
	store.Log("feed", err)
	return raw
}

// resumeSource replaces the source by one that goes on from another's progress.
func (r *reader) resumeSource(progress []byte) error {
	source := r.newSource()
	if source == nil {
		return errUnusable
	}
	err := pack.Decode(progress, source.Progress())
	if err == nil {
		r.source = source
	}
	return err
}

// saveCheckpoint does nothing until at least so many changes are unsaved.
func (r *reader) saveCheckpoint(changes int) {
	if r.source == nil || r.loading() || r.sourceErr != nil || r.changes-r.checkpointed < changes {
		return
	}
	r.checkpointed = r.changes
	checkpoint := r.cacheEntry()
	r.state.Mask()
	// A buffer that grew from nothing would leave twice its size as garbage.
	state := bytes.NewBuffer(make([]byte, 0, r.stateSize+r.stateSize/8))
	err := pack.Write(state, &r.state)
	if err == nil {
		checkpoint.State, r.stateSize = state.Bytes(), state.Len()
		err = writeCache(checkpointPath(r.id), registry.Dir(r.id), checkpoint)
	}
	store.Log("checkpoint", err)
}

// load reads a summary or a checkpoint, if it has our cache key.
func (r *reader) load(path string) (s cacheEntry, ok bool) {
	ok = readCache(path, &s) == nil && !s.Loading && s.Key == cacheKey(r.rec, r.prices)
	return s, ok
}

// loadCheckpoint moves a new reader to its session's checkpoint, if there is a usable one.
func (r *reader) loadCheckpoint() {
	if checkpoint, ok := r.load(checkpointPath(r.id)); ok {
		r.resume(checkpoint)
	}
}

func (r *reader) resume(checkpoint cacheEntry) {
	journal := fifo.Tail{Path: r.journal.Path, Position: checkpoint.Journal}
	if _, err := journal.Read(0, nil); err != nil {
		return
	}
	var state session.State
	if pack.Decode(checkpoint.State, &state) != nil || r.resumeSource(checkpoint.Source) != nil {
		return
	}
	r.state, r.journal.Position, r.clock, r.sourceBegun = state, checkpoint.Journal, checkpoint.Clock, true
	r.changed()
	r.checkpointed, r.stateSize = r.changes, len(checkpoint.State)
}

// isCurrent reports that nothing has happened in the session since s was saved.
func (r *reader) isCurrent(s cacheEntry) bool {
	probe := reader{rec: r.rec, host: r.host, prices: r.prices}
	if s.Process != r.rec.Process || s.Exited != s.Process.Gone() || probe.resumeSource(s.Source) != nil {
		return false
	}
	news := false
	journal := fifo.Tail{Path: r.journal.Path, Position: s.Journal}
	if _, err := journal.Read(journalBudget, func([]byte) { news = true }); news || err != nil {
		return false
	}
	more, err := probe.source.Read(func(session.Event) { news = true })
	return !news && !more && err == nil
}
