package feed

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
	"agent-hud/workspace"
)

// journalBudget is how much of a journal one step reads.
const journalBudget = 256 << 10

// reader folds one session's journal and its host's records into a state.
type reader struct {
	id     string
	prices *price.Table
	rec    registry.Record
	host   host.Host // nil until there is a record
	window host.WindowFunc
	// unrecorded is set if rec comes from the index, and its Since is then when the session ended.
	unrecorded bool

	state   session.State
	journal fifo.Tail
	source  host.Source
	clock   hookClock

	journalRead   bool // to its end, at least once
	sourceBegun   bool
	sourceHasMore bool  // the host's records have more
	readToEnd     bool  // they have been read to their end, at least once
	sourceErr     error // why they cannot be read
	exitedAt      time.Time

	// changes counts what has been applied, so that others can tell when there is news.
	changes int
	// checkpointed is what changes was at the last checkpoint.
	checkpointed int

	cached *session.Summary
	// beforeRestart is shown while the session is read again, so that its figures do not dip.
	beforeRestart *session.Summary
}

// newReader starts at the beginning of a session, whose record may not exist yet.
func newReader(id string, prices *price.Table) *reader {
	r := &reader{id: id, prices: prices, journal: fifo.Tail{Path: fifo.ForSession(id).Journal()}}
	r.reloadRecord()
	return r
}

// reloadRecord reads the session's record, which a resume or a move rewrites,
// and reports whether it has changed.
func (r *reader) reloadRecord() (changed bool) {
	rec, err := registry.Load(r.id)
	moved := rec.Transcript != r.rec.Transcript || rec.Root != r.rec.Root || rec.Dir != r.rec.Dir
	if err != nil || rec.Process == r.rec.Process && rec.Found == r.rec.Found && !moved {
		return false
	}
	r.rec, r.exitedAt = rec, time.Time{}
	r.host, _ = all.Named(rec.Host)
	r.loadWindow()
	// A resume brings a new process to the same files, which need not be read again.
	if moved || r.resumeSource(r.sourceProgress()) != nil {
		r.restart()
	}
	r.changed()
	return true
}

// loadWindow reads the agent's settings for the size of its context.
func (r *reader) loadWindow() {
	if r.host != nil {
		r.window = host.ContextWindow(r.host, r.rec, host.NoBudget)
	}
}

func (r *reader) newSource() host.Source {
	if r.host == nil {
		return nil
	}
	return r.host.NewSource(r.rec, r.prices)
}

// restart forgets all that was read, and replays the journal up to the same place.
func (r *reader) restart() {
	if r.source != nil && !r.loading() {
		r.beforeRestart = new(r.summary())
	}
	r.state, r.source, r.sourceBegun = session.State{}, r.newSource(), false
	r.sourceHasMore = r.source != nil
	for _, e := range r.clock.replay(r.journal) {
		r.apply(e)
	}
	r.changed()
}

// reprice reads the session again if the prices differ, since each request is priced as it is read.
func (r *reader) reprice(prices *price.Table) {
	differ := prices.Digest() != r.prices.Digest()
	if r.prices = prices; differ && r.source != nil {
		r.restart()
	}
}

// applyJournal takes the records that end at the journal's position.
func (r *reader) applyJournal(records [][]byte) (events []session.Event) {
	events = make([]session.Event, 0, len(records))
	restart, prompted := false, false
	for _, record := range records {
		e, err := session.ParseRecord(record)
		store.Log("feed", err)
		if events = append(events, e); err != nil || !r.owns(e) {
			continue
		}
		// If a fork is announced after its transcript was begun, its parent's history was counted.
		restart = r.clock.observe(e.At) || restart || e.Kind == session.Forked && r.sourceBegun
		prompted = prompted || e.Kind == session.Prompted
		r.apply(e)
	}
	if prompted && r.journalRead { // No event tells of a change to the settings.
		r.loadWindow()
	}
	if restart {
		r.restart()
	} else if len(records) > 0 {
		r.changed()
	}
	return events
}

// owns is false for the event that announces the session after this one.
func (r *reader) owns(e session.Event) bool { return e.Session == session.Label(r.id) }

func (r *reader) apply(e session.Event) {
	if e.Kind == session.ToolStarted || e.Kind == session.ToolEnded || e.Kind == session.ContextGrew {
		if len(r.rec.Root) > 1 {
			e.Text = strings.ReplaceAll(" "+e.Text, " "+r.rec.Root+"/", " ")[1:]
		}
		for i := range e.Edits {
			e.Edits[i].Path = r.relative(e.Edits[i].Path)
		}
	}
	r.state.Apply(e)
	r.changed()
}

func (r *reader) changed() { r.changes, r.cached = r.changes+1, nil }

// relative gives one name to a file, whichever link it was reached through.
func (r *reader) relative(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.rec.Dir, path)
	}
	inside := workspace.Relative(r.rec.Root, filepath.Clean(path))
	if !filepath.IsAbs(inside) {
		return inside
	}
	if dir, err := workspace.RealPath(filepath.Dir(path)); err == nil {
		return workspace.Relative(r.rec.Root, filepath.Join(dir, filepath.Base(path)))
	}
	return inside
}

// readSource reads a part of the host's records. They wait for the journal,
// which says where a fork's history ends.
func (r *reader) readSource() {
	if r.source == nil || !r.journalRead {
		return
	}
	r.sourceBegun = true
	more, err := r.source.Read(func(e session.Event) {
		e.At, e.BackTo = r.clock.correct(e.At), r.clock.correct(e.BackTo)
		r.apply(e)
	})
	if errors.Is(err, fifo.ErrRewritten) {
		r.restart()
		return
	}
	if errors.Is(err, fifo.ErrLineTooLong) {
		store.Log("feed", err)
		err = nil
	}
	if (err == nil) != (r.sourceErr == nil) {
		r.sourceErr = err
		r.changed()
	}
	if r.sourceHasMore && !more {
		r.beforeRestart, r.readToEnd = nil, true
		r.changed()
	}
	r.sourceHasMore = more
}

// pollWait is how soon the source has to be read again with no change to its files, or 0.
func (r *reader) pollWait() time.Duration {
	if poller, ok := r.source.(host.Poller); ok && poller.NeedsPolling() {
		return time.Second
	}
	return 0
}

// step reads a part of the journal or of the host's records, and reports whether
// there is more. It is for a reader that has no FIFO.
func (r *reader) step() (more bool, err error) {
	var records [][]byte
	more, err = r.journal.Read(journalBudget, func(record []byte) { records = append(records, bytes.Clone(record)) })
	if errors.Is(err, fifo.ErrRewritten) {
		return true, nil // A new journal continues the session.
	} else if errors.Is(err, fifo.ErrLineTooLong) {
		store.Log("feed", err)
		err = nil
	}
	if r.applyJournal(records); more {
		return true, err
	}
	r.journalRead = true
	r.readSource()
	return r.sourceHasMore, err
}

// loading is true while the totals are still short.
func (r *reader) loading() bool { return !r.journalRead || r.sourceHasMore }

// exited ends the session of an agent that may not have said so itself.
func (r *reader) exited(at time.Time) {
	r.exitedAt = at
	r.changed()
}

// lastAlive is the last moment that the agent is known to have lived.
func (r *reader) lastAlive() time.Time {
	if r.clock.Latest.After(r.rec.Since) {
		return r.clock.Latest
	}
	return r.rec.Since
}

func (r *reader) summary() session.Summary {
	switch {
	case r.beforeRestart != nil:
		return r.describe(*r.beforeRestart)
	case r.cached != nil:
	case r.exitedAt.IsZero():
		r.cached = new(r.state.Summary())
	default:
		r.cached = new(r.state.SummaryAfterExit(r.exitedAt))
	}
	return r.describe(*r.cached)
}

// describe adds what the reducer cannot know.
func (r *reader) describe(sum session.Summary) session.Summary {
	sum.ID, sum.Host, sum.Cwd = r.id, r.rec.Host, r.rec.Root
	if r.window != nil {
		sum = withWindow(sum, r.window)
	}
	if r.id == "" || r.sourceErr != nil {
		sum.Cost.USD = nil
	}
	return sum
}

func withWindow(sum session.Summary, window host.WindowFunc) session.Summary {
	sum.Context = sum.Context.WithWindow(window(sum.Model, sum.Context.Size, sum.Context.HostVersion))
	return sum
}
