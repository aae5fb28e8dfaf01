package feed

import (
	"math"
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

// reader is everything that belongs to one session. A switch replaces it whole.
type reader struct {
	id     string
	rec    registry.Record
	state  session.State
	source host.Source
	reopen func() host.Source
	window host.WindowFunc
	// configured holds the MCP servers that the host's settings name.
	configured    []host.Server
	priceProblems []string

	lastHook   time.Time
	ahead      time.Duration // how far the clock has been set back
	caughtUp   bool          // the journal has been read to its end
	loading    bool          // the host's records have more
	missing    bool          // the FIFO
	switchedAt time.Time
	// earlierModel is the one that the agent had when it left its last session.
	earlierModel string
}

// identify rereads the session's record, which a resume or a move rewrites,
// and reports whether it has changed.
func (s *reader) identify(prices *price.Table) (changed bool) {
	rec, err := registry.Load(s.id)
	if err != nil || rec.Process == s.rec.Process && rec.Transcript == s.rec.Transcript && rec.Root == s.rec.Root {
		return false
	}
	s.rec, s.priceProblems = rec, prices.Problems
	if h, err := all.Named(rec.Host); err == nil {
		s.reopen = func() host.Source { return h.NewSource(rec, prices) }
		s.source, s.window, s.configured = s.reopen(), host.ContextWindow(h, rec), host.MCPServers(h, rec)
	}
	return true
}

// journaled applies one record of the journal, and returns its event.
func (s *reader) journaled(record []byte) session.Event {
	e, err := session.ParseRecord(record)
	if err != nil {
		store.Log("feed", err)
		return e
	}
	if s.foreign(e) {
		return e
	}
	if s.setBack(e) {
		s.redate(record)
	}
	s.hooked(e)
	return e
}

func (s *reader) hooked(e session.Event) {
	if e.At.After(s.lastHook) {
		s.lastHook = e.At
	}
	s.apply(e)
}

// foreign reports whether an event is the news of the session that follows this one.
func (s *reader) foreign(e session.Event) bool { return e.Session != session.Label(s.id) }

func (s *reader) apply(e session.Event) {
	if e.Kind == session.ToolStarted || e.Kind == session.ToolEnded || e.Kind == session.ContextGrew {
		if len(s.rec.Root) > 1 {
			e.Text = strings.ReplaceAll(" "+e.Text, " "+s.rec.Root+"/", " ")[1:]
		}
		if e.Edit != nil {
			e.Edit.Path = s.relative(e.Edit.Path)
		}
	}
	s.state.Apply(e)
}

// relative gives one name to a file, whichever link it was reached through.
func (s *reader) relative(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.rec.Dir, path)
	}
	inside := workspace.Relative(s.rec.Root, filepath.Clean(path))
	if !filepath.IsAbs(inside) {
		return inside
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return workspace.Relative(s.rec.Root, filepath.Join(dir, filepath.Base(path)))
	}
	return inside
}

// readSource takes one helping of the host's own records. They wait for the
// journal, which says where a fork's history ends.
func (s *reader) readSource() {
	if s.source == nil || !s.caughtUp {
		return
	}
	var err error
	s.loading, err = s.source.Read(s.logged)
	store.Log("feed", err)
}

// catchUp reads the journal and then the host's records, both to their ends.
func (s *reader) catchUp(journal *fifo.Tail) error {
	_, err := journal.Read(math.MaxInt64, func(record []byte) { s.journaled(record) })
	for s.readSource(); s.loading; {
		s.readSource()
	}
	return err
}

// died ends the session of an agent that could not say so itself.
func (s *reader) died(at time.Time) {
	if s.state.Summary().Phase != session.Ended {
		s.state.Apply(session.Event{Kind: session.Closed, At: at})
	}
}

func (s *reader) summary() session.Summary {
	sum := s.state.Summary()
	sum.ID, sum.Host, sum.Cwd = s.id, s.rec.Host, s.rec.Root
	if sum.Model == "" {
		sum.Model = s.earlierModel
	}
	if s.window != nil {
		sum.Context = sum.Context.WithWindow(s.window(sum.Model, sum.Context.Size()))
	}
	if s.id == "" {
		sum.Cost.USD = nil
	}
	return sum
}

// lastSign is the last moment that the agent is known to have lived.
func (s *reader) lastSign() time.Time {
	if s.lastHook.After(s.rec.Since) {
		return s.lastHook
	}
	return s.rec.Since
}
