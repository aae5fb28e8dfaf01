package codex

import (
	"errors"
	"path/filepath"
	"sync"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/session"
)

// titlesPath has a line for each name that a thread was given.
func titlesPath(home string) string { return filepath.Join(home, "session_index.jsonl") }

// titleLists has a *titleList for each directory of Codex's. All sessions share one file, which is read once for all of them.
var titleLists sync.Map

type titleList struct {
	mu     sync.Mutex
	tail   fifo.Tail
	latest map[string]string // the line for each thread
}

// titlesOf brings a directory's list up to date.
func titlesOf(home string) *titleList {
	stored, _ := titleLists.LoadOrStore(home, &titleList{tail: fifo.Tail{Path: titlesPath(home)}, latest: map[string]string{}})
	list := stored.(*titleList)
	list.mu.Lock()
	defer list.mu.Unlock()
	for more := true; more; {
		var err error
		more, err = list.tail.Read(host.ReadBudget, func(line []byte) { list.latest[string(host.Leading(line, "id"))] = string(line) })
		if errors.Is(err, fifo.ErrRewritten) { // A title is not worth any other error.
			clear(list.latest)
		}
	}
	return list
}

// line returns the latest line about a thread, or nothing.
func (l *titleList) line(thread string) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return []byte(l.latest[thread])
}

// readTitle emits the session's title, if that has changed.
func (s *source) readTitle(emit func(session.Event)) {
	raw := titlesOf(s.home).line(s.id)
	line := host.FieldsOf(raw)
	if at, ok := line.Time("updated_at"); ok && host.Hash(raw) != s.Title {
		s.Title = host.Hash(raw)
		emit(session.Event{Kind: session.Titled, At: at, Session: s.id, FromTranscript: true, Text: line.Text("thread_name")}.Sanitize())
	}
}
