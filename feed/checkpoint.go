package feed

import (
	"path/filepath"
	"strings"

	"agent-hud/fifo"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
)

// saved is a summary with the place in the session's files that it is true of.
// With State it is a checkpoint, from which another reader can go on.
type saved struct {
	Inputs  string // see inputsOf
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

// inputsOf identifies all that a session's state depends on, apart from its files' text.
func inputsOf(rec registry.Record, prices *price.Table) string {
	return strings.Join([]string{rec.Root, rec.Dir, rec.Transcript, prices.Digest()}, "\x00")
}

func (r *reader) save() saved {
	return saved{
		Inputs: inputsOf(r.rec, r.prices), Process: r.rec.Process, Exited: !r.exitedAt.IsZero(),
		Journal: r.journal.Position, Clock: r.clock, Source: r.sourceProgress(), Summary: r.summary(), Loading: r.loading(),
	}
}

func (r *reader) sourceProgress() []byte {
	if r.source == nil {
		return nil
	}
	raw, err := encode(r.source.Progress())
	store.Log("feed", err)
	return raw
}

// resumeSource replaces the source by one that goes on from another's progress.
func (r *reader) resumeSource(progress []byte) error {
	source := r.newSource()
	if source == nil {
		return errUnusable
	}
	err := decode(progress, source.Progress())
	if err == nil {
		r.source = source
	}
	return err
}

// saveCheckpoint does nothing until at least so many changes are unsaved.
func (r *reader) saveCheckpoint(changes int) {
	if r.source == nil || r.loading() || r.changes-r.checkpointed < changes {
		return
	}
	r.checkpointed = r.changes
	checkpoint := r.save()
	var err error
	if checkpoint.State, err = encode(&r.state); err == nil {
		err = writeCache(checkpointPath(r.id), registry.Dir(r.id), checkpoint)
	}
	store.Log("checkpoint", err)
}

// load reads a summary or a checkpoint, if that is of the same inputs.
func (r *reader) load(path string) (s saved, ok bool) {
	ok = readCache(path, &s) == nil && !s.Loading && s.Inputs == inputsOf(r.rec, r.prices)
	return s, ok
}

// loadCheckpoint moves a new reader to its session's checkpoint, if there is a usable one.
func (r *reader) loadCheckpoint() {
	if checkpoint, ok := r.load(checkpointPath(r.id)); ok {
		r.resume(checkpoint)
	}
}

func (r *reader) resume(checkpoint saved) {
	journal := fifo.Tail{Path: r.journal.Path, Position: checkpoint.Journal}
	if _, err := journal.Read(0, nil); err != nil {
		return
	}
	var state session.State
	if decode(checkpoint.State, &state) != nil || r.resumeSource(checkpoint.Source) != nil {
		return
	}
	r.state, r.journal.Position, r.clock, r.sourceBegun = state, checkpoint.Journal, checkpoint.Clock, true
	r.changed()
	r.checkpointed = r.changes
}

// isCurrent reports that nothing has happened in the session since s was saved.
func (r *reader) isCurrent(s saved) bool {
	probe := reader{rec: r.rec, host: r.host, prices: r.prices}
	if s.Process != r.rec.Process || s.Exited == s.Process.Alive() || probe.resumeSource(s.Source) != nil {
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
