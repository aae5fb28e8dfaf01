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

// titleLine returns the latest line about a thread, or nothing.
func titleLine(home, thread string) []byte {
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
	return []byte(list.latest[thread])
}

// readTitle emits the session's title, if that has changed.
func (s *source) readTitle(emit func(session.Event)) {
	raw := titleLine(s.home, s.id)
	line := host.FieldsOf(raw)
	if at, ok := line.Time("updated_at"); ok && host.Hash(raw) != s.Title {
		s.Title = host.Hash(raw)
		emit(session.Event{Kind: session.Titled, At: at, Session: s.id, FromTranscript: true, Text: line.Text("thread_name")}.Sanitize())
	}
}
