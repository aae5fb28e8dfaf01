package hosttest

import (
	"maps"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"agent-hud/session"
)

func (s Suite) hooksThenRecords(t *testing.T, r Recording) {
	p := s.play(t, r)
	s.Compare(t, r, p.summarize(p.fromHooks, p.fromRecords))
}

func (s Suite) recordsThenHooks(t *testing.T, r Recording) {
	p := s.play(t, r)
	s.Compare(t, r, p.summarize(p.fromRecords, p.fromHooks))
}

// recordsAlone keeps only the hooks that say when a session was open.
func (s Suite) recordsAlone(t *testing.T, r Recording) {
	if s.NeedsHooks {
		t.Skip("this agent's records are incomplete")
	}
	p := s.play(t, r)
	s.Compare(t, r, p.summarize(onlyKinds(p.fromHooks, session.Started, session.Closed), p.fromRecords))
}

// repeats applies every event twice, the records from a second Source.
func (s Suite) repeats(t *testing.T, r Recording) {
	p := s.play(t, r)
	once := p.summarize(p.fromHooks, p.fromRecords)
	before := len(p.fromRecords)
	check(t, p.readAll())
	Equal(t, "the events after a Read with nothing new", len(p.fromRecords), before)
	clear(p.sources)
	check(t, p.readAll())
	Equal(t, "the sessions after repeats", p.summarize(p.fromHooks, p.fromRecords, p.fromHooks), once)
}

// pieces reads the records while they are written. The pane reads only after a
// change under Source.Paths, so there must be no news without one.
func (s Suite) pieces(t *testing.T, r Recording) {
	whole, p := s.play(t, r), s.newReplay(t)
	check(t, p.send(r.Hooks))
	seen := map[string]map[string]string{}
	r.WriteRecords(t, p.dir, func() {
		for id := range p.sessions {
			files, before := readFiles(t, p.source(id).Paths()...), len(p.fromRecords)
			check(t, p.read(id))
			if len(p.fromRecords) > before && maps.Equal(files, seen[id]) {
				t.Fatalf("Read had news, but nothing changed under %q", p.source(id).Paths())
			}
			seen[id] = files
		}
	})
	Equal(t, "the sessions read in pieces", p.summarize(p.fromRecords), whole.summarize(whole.fromRecords))
}

// checkpoints has each piece read by a new Source, from the previous one's Progress.
func (s Suite) checkpoints(t *testing.T, r Recording) {
	steady, p := s.newReplay(t), s.newReplay(t)
	p.dir = steady.dir
	check(t, steady.send(r.Hooks))
	check(t, p.send(r.Hooks))
	r.WriteRecords(t, p.dir, func() {
		for id := range p.sessions {
			progress, err := msgpack.Marshal(p.source(id).Progress())
			check(t, err)
			delete(p.sources, id)
			check(t, msgpack.Unmarshal(progress, p.source(id).Progress()))
		}
		check(t, steady.readAll())
		check(t, p.readAll())
	})
	Equal(t, "the number of events", len(p.fromRecords), len(steady.fromRecords))
	Equal(t, "the sessions read from checkpoints", p.summarize(p.fromRecords), steady.summarize(steady.fromRecords))
}
