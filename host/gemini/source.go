package gemini

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/session"
	"agent-hud/session/price"
)

// source follows a session's file and those of its subagents.
type source struct {
	progress
	rec       registry.Record
	prices    *price.Table
	lines     host.Indexer
	mainFiles []string
	// forHistory leaves out what the index of past sessions does not need.
	forHistory bool
}

type progress struct {
	// Threads are by their paths.
	Threads map[string]*thread
	// AgentTypes has the subagents that were called for and have not begun, by the hash of their task.
	AgentTypes map[uint64]string
	Growth     session.GrowthTracker
	// Prompts are the latest, to which a rewind may go back.
	Prompts []promptMark
}

// thread is how far one file has been read.
type thread struct {
	Tail fifo.Tail
	// Stamp stands in for the Tail's position in a file that is one JSON document.
	Stamp uint64
	// At is the latest message's time, which lines without one take.
	At       time.Time
	Prompted bool
	// Copying is set while earlier messages are written again under new ids.
	Copying bool
	// Calling is set while a call is open. Commands has the hashes of those that were not yet seen to run.
	Calling  bool
	Commands []uint64
}

type promptMark struct {
	ID     uint64
	At     time.Time
	Tokens int
}

// NewSource implements host.Host.
func (Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	s := newSource(rec, prices)
	s.mainFiles = append(otherFiles(rec.Transcript, rec.ID), rec.Transcript)
	return s
}

func newSource(rec registry.Record, prices *price.Table) *source {
	return &source{rec: rec, prices: prices, progress: progress{Threads: map[string]*thread{}, AgentTypes: map[uint64]string{}}}
}

func (s *source) Progress() any {
	s.Growth.Sanitize()
	return &s.progress
}

func (s *source) Paths() []string {
	if !filepath.IsAbs(s.rec.Transcript) {
		return nil
	}
	return append([]string{subagentDir(s.rec.Transcript, s.rec.ID)}, s.mainFiles...)
}

func (s *source) Read(emit func(session.Event)) (more bool, err error) {
	if !filepath.IsAbs(s.rec.Transcript) {
		return false, nil
	}
	defer func() { s.lines = host.Indexer{} }() // The index of a huge line is not kept.
	began := time.Now()
	subagents := subagentFiles(s.rec.Transcript, s.rec.ID)
	for _, path := range slices.Concat(s.mainFiles, slices.Sorted(maps.Keys(subagents))) {
		if s.Threads[path] == nil {
			s.Threads[path] = &thread{Tail: fifo.Tail{Path: path}}
		}
		r := reader{s, s.Threads[path], subagents[path], emit}
		if strings.HasSuffix(r.Tail.Path, ".json") {
			err = errors.Join(err, r.readDocument())
			continue
		}
		unread, readErr := r.Tail.Read(host.ReadBudget, r.decode)
		if err = errors.Join(err, readErr); unread {
			return true, err
		}
	}
	s.noticeRunning(began, emit)
	return false, err
}

// readDocument reads a session of an older version, which wrote the whole of it anew at each change.
func (r reader) readDocument() error {
	stamp := host.Stamp(r.Tail.Path)
	if stamp == r.Stamp || stamp == 0 {
		return nil
	}
	raw, err := regular.Read(r.Tail.Path, fifo.LineLimit)
	if err != nil {
		return err
	}
	document := host.FieldsOf(raw)
	r.Stamp = stamp
	r.header(document)
	for _, message := range document.Objects("messages") {
		r.Copying = false
		r.message(message)
	}
	r.summary(document)
	return nil
}
