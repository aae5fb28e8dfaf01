package hosttest

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
	"agent-hud/workspace"
)

// replay feeds a host its payloads and records, and collects the events.
type replay struct {
	Suite
	t   *testing.T
	dir string // holds the agent's records

	sessions map[string]registry.Record
	sources  map[string]host.Source
	// fromHooks and fromRecords hold the events of all sessions.
	fromHooks, fromRecords []session.Event
	replies                bytes.Buffer
}

func (s Suite) newReplay(t *testing.T) *replay {
	s.isolate(t)
	return &replay{Suite: s, t: t, dir: t.TempDir(), sessions: map[string]registry.Record{}, sources: map[string]host.Source{}}
}

// play replays a whole recording.
func (s Suite) play(t *testing.T, r Recording) *replay {
	p := s.newReplay(t)
	check(t, p.send(r.Hooks))
	r.WriteRecords(t, p.dir, func() {})
	check(t, p.readAll())
	return p
}

// send gives the payloads to the hook, each at its recorded time. It stops at the first error.
func (p *replay) send(payloads []Payload) error {
	perProcess := 1
	if p.Stream {
		perProcess = max(1, len(payloads))
	}
	for batch := range slices.Chunk(payloads, perProcess) {
		in := &payloadReader{dir: p.dir, rest: batch, at: batch[0].At}
		if err := p.Host.DecodeHook(in, &p.replies, func() time.Time { return in.at }, p.handle); err != nil {
			return err
		}
	}
	return nil
}

func (p *replay) handle(m host.Message) {
	rec, known := p.sessions[m.Session]
	if !known {
		var err error
		rec, err = m.Identify()
		check(p.t, err)
		Equal(p.t, "the record's id", rec.ID, m.Session)
		Equal(p.t, "the record's host", rec.Host, p.Host.Name())
		rec.Root = rec.Dir
	}
	rec.Transcript = cmp.Or(m.Transcript, rec.Transcript)
	p.sessions[m.Session] = rec
	for _, e := range m.Events {
		p.checkOrigin(e, m.Session, false)
	}
	p.fromHooks = append(p.fromHooks, m.Events...)
}

func (p *replay) checkOrigin(e session.Event, id string, fromRecords bool) {
	if e.Session != id || e.At.IsZero() || e.FromTranscript != fromRecords {
		p.t.Errorf("an event of session %s has the wrong session, time or FromTranscript: %+v", id, e)
	}
}

func (p *replay) source(id string) host.Source {
	if p.sources[id] == nil {
		p.sources[id] = p.Host.NewSource(p.sessions[id], price.Load())
	}
	return p.sources[id]
}

// read reads what is new in one session's records.
func (p *replay) read(id string) error {
	events, err := p.readFrom(id, p.source(id))
	p.fromRecords = append(p.fromRecords, events...)
	return err
}

func (p *replay) readFrom(id string, source host.Source) (events []session.Event, err error) {
	for more := true; more && err == nil; {
		more, err = source.Read(func(e session.Event) {
			p.checkOrigin(e, id, true)
			e.At = e.At.UTC() // msgpack decodes a time in the local zone.
			events = append(events, e)
		})
	}
	return events, err
}

func (p *replay) readAll() error {
	for id := range p.sessions {
		if err := p.read(id); err != nil {
			return err
		}
	}
	return nil
}

// summarize applies the events in order, and sums up each session as the pane would.
func (p *replay) summarize(batches ...[]session.Event) map[string]session.Summary {
	// The reducer's one rule of order: it must hear of a fork before the copied history.
	forks := onlyKinds(p.fromHooks, session.Forked)
	events := slices.Concat(forks, slices.Concat(batches...))
	summaries := map[string]session.Summary{}
	for id, rec := range p.sessions {
		var state session.State
		for _, e := range events {
			if e.Session == id {
				state.Apply(e)
			}
		}
		sum := state.Summary()
		sum.Context = sum.Context.WithWindow(host.ContextWindow(p.Host, rec, host.NoBudget)(sum.Model, sum.Context.Size, sum.Context.HostVersion))
		for i, file := range sum.Files {
			sum.Files[i].Path = workspace.Relative(rec.Root, workspace.Abs(rec.Dir, file.Path))
		}
		summaries[id] = sum
	}
	return summaries
}

func onlyKinds(events []session.Event, kinds ...session.Kind) []session.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e session.Event) bool { return !slices.Contains(kinds, e.Kind) })
}

// payloadReader yields payloads a line at a time, and knows the time of the current one.
type payloadReader struct {
	dir     string
	rest    []Payload
	current strings.Reader
	at      time.Time
}

func (r *payloadReader) Read(buf []byte) (int, error) {
	if r.current.Len() == 0 {
		if len(r.rest) == 0 {
			return 0, io.EOF
		}
		r.current.Reset(strings.ReplaceAll(r.rest[0].Text, "$DIR", r.dir) + "\n")
		r.at, r.rest = r.rest[0].At, r.rest[1:]
	}
	return r.current.Read(buf)
}
