package feed

import (
	"path/filepath"
	"strings"

	"agent-hud/fifo"
	"agent-hud/host/all"
	"agent-hud/internal/pack"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
)

// cacheEntry is what a list shows of a session, with the file positions that it covers. A published summary is just
// that. In a checkpoint it is followed by the whole summary, and then by the state from which another reader can go on.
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
}

func checkpointPath(id string) string { return filepath.Join(registry.Dir(id), "checkpoint") }

// cacheKey identifies all that a session's state depends on, apart from its files' text.
func cacheKey(rec registry.Record, prices *price.Table) string {
	return strings.Join([]string{rec.Root, rec.Dir, rec.Transcript, prices.Digest()}, "\x00")
}

func (r *reader) cacheEntry() cacheEntry {
	return cacheEntry{
		Key: cacheKey(r.rec, r.prices), Process: r.rec.Process, Exited: !r.exitedAt.IsZero(),
		Journal: r.journal.Position, Clock: r.clock, Source: r.sourceProgress(), Summary: r.forOthers(), Loading: r.loading() || r.sourceErr != nil,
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
	entry, whole := r.cacheEntry(), r.summary()
	r.state.Mask()
	store.Log("checkpoint", writeCache(checkpointPath(r.id), registry.Dir(r.id), &entry, &whole, &r.state))
}

// loadEntry reads a summary or a checkpoint, if it has the session's cache key. Further parts are read into rest.
func loadEntry(path string, rec registry.Record, prices *price.Table, rest ...any) (s cacheEntry, ok bool) {
	ok = readCache(path, append([]any{&s}, rest...)...) == nil && !s.Loading && s.Key == cacheKey(rec, prices)
	return s, ok
}

// loadCheckpoint moves a new reader to its session's checkpoint, if there is a usable one.
func (r *reader) loadCheckpoint() {
	var state session.State
	checkpoint, ok := loadEntry(checkpointPath(r.id), r.rec, r.prices, nil, &state)
	if !ok {
		return
	}
	journal := fifo.Tail{Path: r.journal.Path, Position: checkpoint.Journal}
	if _, err := journal.Read(0, nil); err != nil || r.resumeSource(checkpoint.Source) != nil {
		return
	}
	r.state, r.journal.Position, r.clock, r.sourceBegun = state, checkpoint.Journal, checkpoint.Clock, true
	r.changed()
	r.checkpointed = r.changes
}

// isCurrent reports that nothing has happened in the session since s was saved.
func (s *cacheEntry) isCurrent(rec registry.Record, prices *price.Table) bool {
	return s.Exited == s.Process.Gone() && s.coversFiles(rec, prices)
}

// coversFiles is isCurrent, for a caller that knows whether the agent runs.
func (s *cacheEntry) coversFiles(rec registry.Record, prices *price.Table) bool {
	probe := reader{rec: rec, prices: prices}
	probe.host, _ = all.Named(rec.Host)
	if s.Process != rec.Process || probe.resumeSource(s.Source) != nil {
		return false
	}
	news := false
	journal := fifo.Tail{Path: fifo.ForSession(rec.ID).Journal(), Position: s.Journal}
	if _, err := journal.Read(journalBudget, func([]byte) { news = true }); news || err != nil {
		return false
	}
	more, err := probe.source.Read(func(session.Event) { news = true })
	return !news && !more && err == nil
}
