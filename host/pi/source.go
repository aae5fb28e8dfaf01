package pi

import (
	"cmp"
	"path/filepath"
	"strings"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// source follows one session file, and no other: a fork's and a subagent's repeat its calls.
type source struct {
	reader
	progress
	lines host.Indexer
	// forHistory leaves out what the index of past sessions does not need.
	forHistory bool
	// hooked is set if the extension tells when turns end.
	hooked bool
}

type progress struct {
	Tail     fifo.Tail
	Model    string // the latest, which a compaction does not name
	History  *history
	Prompted bool
	// Ending is the end of the turn if pi does not try again after its latest reply, which failed or was aborted.
	Ending *session.Event
}

// NewSource implements host.Host. The prices are for the requests that pi has none for.
func (Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	return newSource(rec, prices)
}

func newSource(rec registry.Record, prices *price.Table) *source {
	s := &source{reader: newReader(rec, true), hooked: rec.Process.PID != 0}
	s.History, s.prices = &s.history, func() *price.Table { return prices }
	if filepath.IsAbs(rec.Transcript) {
		s.Tail.Path = rec.Transcript
	}
	return s
}

func (s *source) Progress() any {
	s.Growth.Sanitize()
	return &s.progress
}

func (s *source) Paths() []string {
	if s.Tail.Path == "" {
		return nil
	}
	return []string{s.Tail.Path}
}

func (s *source) Read(emit func(session.Event)) (more bool, err error) {
	s.sink = emit
	defer func() { s.lines = host.Indexer{} }() // The index of a huge line is not kept.
	return s.Tail.Read(host.ReadBudget, s.decode)
}

func (s *source) decode(raw []byte) {
	entry := s.lines.FieldsOf(raw)
	at, ok := entry.Time("timestamp")
	if !ok {
		return
	}
	s.origin.At = at
	switch id := entry.Text("id"); entry.Text("type") {
	case "session":
		if entry.Text("parentSession") != "" {
			s.emit(session.Event{Kind: session.Forked})
		}
		if s.forHistory { // pi records no branch.
			s.emit(session.Event{Kind: session.Located, Text: entry.Text("cwd")})
		}
	case "message":
		s.message(id, entry.Object("message"))
	case "session_info":
		s.emit(session.Event{Kind: session.Named, Text: entry.Text("name")})
	case "thinking_level_change":
		s.emit(session.Event{Kind: session.Configured, Effort: entry.Text("thinkingLevel")})
	case "compaction":
		s.Growth = session.GrowthTracker{}
		s.emit(session.Event{Kind: session.Compacted, ID: id})
		s.spend(id, s.Model, session.ForCompaction, entry.Object("usage"))
	case "branch_summary":
		s.spend(id, s.Model, "branch summary", entry.Object("usage"))
	case "usage":
		s.spend(id, entry.Text("model"), cmp.Or(strings.ReplaceAll(entry.Text("kind"), "_", " "), "other"), entry.Object("usage"))
	}
}

func (s *source) message(id string, message host.Fields) {
	switch message.Text("role") {
	case "user":
		s.endTurn()
		if !s.forHistory || !s.Prompted {
			s.Prompted = true
			s.prompt(id, message)
		}
	case "assistant":
		s.Model = message.Text("model")
		s.spend(id, s.Model, "", message.Object("usage"))
		if s.forHistory {
			return
		}
		s.lastWords(message)
		s.noteEnding(message)
		for _, use := range message.Objects("content") {
			if use.Text("type") == "toolCall" {
				s.started(use)
			}
		}
	case "toolResult":
		if !s.forHistory {
			s.ended(message)
		}
		s.spend(id, "", message.Text("toolName"), message.Object("usage"))
	}
}

// noteEnding holds a bad end back until the next prompt confirms it, or a live session would fail at each retry.
func (s *source) noteEnding(reply host.Fields) {
	s.Ending = nil
	if e := badEnding(reply); e.Kind != "" {
		e.At, e.Text = s.origin.At, session.Preview(e.Text)
		s.Ending = &e
	}
	if !s.hooked {
		s.endTurn()
	}
}

func (s *source) endTurn() {
	if s.Ending != nil {
		s.emit(*s.Ending)
		s.Ending = nil
	}
}
