package hosttest

import (
	"bytes"
	"slices"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"agent-hud/host"
	"agent-hud/session"
	"agent-hud/session/price"
)

// progressLimit is the most that a history source may remember of each of its files, in bytes.
const progressLimit = 1500

// history holds a Historian's reading of each session to that of the live source. It reads
// once at the end, and once as the records grow, going on from a stored Progress at each step.
func (s Suite) history(t *testing.T, r Recording) {
	historian, ok := s.Host.(host.Historian)
	if !ok {
		t.Skip("no Historian")
	}
	p, prices := s.newReplay(t), price.Load()
	check(t, p.send(r.Hooks))
	stored, inPieces := map[string][]byte{}, map[string][]session.Event{}
	r.WriteRecords(t, p.dir, func() {
		for id, rec := range p.sessions {
			source := historian.NewHistorySource(rec, prices)
			if stored[id] != nil {
				check(t, msgpack.Unmarshal(stored[id], source.Progress()))
			}
			inPieces[id] = append(inPieces[id], p.drain(id, source)...)
			var err error
			stored[id], err = msgpack.Marshal(source.Progress())
			check(t, err)
		}
	})
	for id, rec := range p.sessions {
		live, whole := p.drain(id, p.source(id)), p.drain(id, historian.NewHistorySource(rec, prices))
		Equal(t, "history", pastOf(whole), pastOf(live))
		Equal(t, "history read in pieces", pastOf(inPieces[id]), pastOf(live))
		Equal(t, "the events that the index needs", onlyKinds(whole, session.Replied, session.Forked, session.Located,
			session.Named, session.Titled, session.Prompted), whole)
		if prompts := onlyKinds(inPieces[id], session.Prompted); len(prompts) > 1 {
			t.Errorf("history told %d prompts", len(prompts))
		}
		for _, e := range live {
			if len(e.Text) > 8 && bytes.Contains(stored[id], []byte(e.Text)) {
				t.Errorf("the Progress holds the text %q", e.Text)
			}
		}
		if size := len(stored[id]); size > progressLimit*len(readFiles(t, p.dir)) {
			t.Errorf("the Progress takes %d bytes", size)
		}
		if command := historian.ResumeCommand(rec); !slices.Contains(command, s.Host.Name()) {
			t.Errorf("%q does not start the agent", command)
		}
	}
}

// drain returns all that is new to a source.
func (p *replay) drain(id string, source host.Source) []session.Event {
	events, err := p.readFrom(id, source)
	check(p.t, err)
	return events
}

// past is what the index keeps of a session.
type past struct {
	// Requests has the last event of each, by its id.
	Requests map[string]session.Event
	Forks    []session.Event
	// Texts has the latest name and title, and the first prompt.
	Texts map[session.Kind]string
}

func pastOf(events []session.Event) past {
	p := past{Requests: map[string]session.Event{}, Forks: onlyKinds(events, session.Forked), Texts: map[session.Kind]string{}}
	for _, e := range events {
		_, told := p.Texts[e.Kind]
		if e.Kind == session.Replied {
			p.Requests[e.ID] = e
		} else if e.Agent == "" && (e.Kind == session.Named || e.Kind == session.Titled || e.Kind == session.Prompted && !told) {
			p.Texts[e.Kind] = e.Text
		}
	}
	return p
}
