package pi

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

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
}

type progress struct {
	Tail    fifo.Tail
	Model   string // the latest, which a compaction does not name
	History *history
}

// NewSource implements host.Host. The prices are for the requests that pi has none for.
func (Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	s := &source{reader: newReader(rec, true)}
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
	return s.Tail.Read(host.ReadBudget, s.decode)
}

func (s *source) decode(raw []byte) {
	entry := host.FieldsOf(raw)
	at, err := time.Parse(time.RFC3339, entry.Text("timestamp"))
	if err != nil {
		return
	}
	s.origin.At = at.UTC()
	switch id := entry.Text("id"); entry.Text("type") {
	case "session":
		if entry.Text("parentSession") != "" {
			s.emit(session.Event{Kind: session.Forked})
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
		s.prompt(id, message)
	case "assistant":
		s.Model = message.Text("model")
		s.spend(id, s.Model, "", message.Object("usage"))
		s.lastWords(message)
		for _, use := range message.Objects("content") {
			if use.Text("type") == "toolCall" {
				s.started(use)
			}
		}
	case "toolResult":
		s.ended(message)
		s.spend(id, "", message.Text("toolName"), message.Object("usage"))
	}
}
