package opencode

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/sqlite"
	"agent-hud/session"
	"agent-hud/session/price"
)

// The store also holds accounts and credentials. We read only the tables session, message and part.
const (
	// threadsQuery lists a session, and then the sessions of its subagents.
	threadsQuery = `WITH RECURSIVE family(id) AS (SELECT ?1 UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
		SELECT id, time_created, time_updated, directory, title FROM family JOIN session USING (id) ORDER BY id != ?1, time_created`
	countQuery    = `SELECT count(*) FROM message WHERE session_id = ?1 AND (time_created, id) <= (?2, ?3)`
	messagesQuery = `SELECT id, time_created, data FROM message WHERE session_id = ?1 AND (time_created, id) > (?2, ?3) ORDER BY time_created, id`
	partsQuery    = `SELECT id, data FROM part WHERE message_id = ?1 ORDER BY id`
)

// source follows a session and its subagents in the store. Rows are updated in place, so it reads a
// message once, when that has settled. Until then the plugin tells of it.
type source struct {
	reader
	progress
	path string
	// forHistory leaves out what the index of past sessions does not need.
	forHistory bool
	// budget is how many more bytes this Read may take.
	budget int
}

type progress struct {
	Threads          map[string]cursor
	Title, Dir       uint64 // hashes
	Forked, Prompted bool
	Growth           session.GrowthTracker
	// ReplyEnded is when the main thread's latest reply was completed. An older prompt was sent during the turn.
	ReplyEnded int64
}

// cursor is the last message that was read of a thread, and how many have been.
type cursor struct {
	Created, Count int64
	ID             string
}

type thread struct {
	id, dir, title   string
	created, updated int64
}

type message struct {
	id      string
	created int64
	host.Fields
}

// NewSource implements host.Host. The prices are for the requests that OpenCode has none for.
func (Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	return newSource(rec, prices)
}

func newSource(rec registry.Record, prices *price.Table) *source {
	s := &source{reader: newReader(rec, func() *price.Table { return prices })}
	s.origin.FromTranscript, s.Threads = true, map[string]cursor{}
	if filepath.IsAbs(rec.Transcript) {
		s.path = rec.Transcript
	}
	return s
}

func newReader(rec registry.Record, prices func() *price.Table) reader {
	return reader{
		origin: session.Event{Session: rec.ID}, prices: prices,
		servers: sync.OnceValue(func() []host.Server { return Host{}.MCPServers(rec) }),
	}
}

func (s *source) Progress() any {
	s.Growth.Sanitize()
	return &s.progress
}

func (s *source) Paths() []string {
	if s.path == "" {
		return nil
	}
	return []string{s.path, s.path + "-wal"}
}

func (s *source) Read(emit func(session.Event)) (more bool, err error) {
	s.sink, s.budget = emit, host.ReadBudget
	err = sqlite.View(s.path, func(db sqlite.DB) error {
		var threads []thread
		err := db.Query(threadsQuery, func(row sqlite.Row) bool {
			threads = append(threads, thread{row.ColumnText(0), row.ColumnText(3), row.ColumnText(4), row.ColumnInt64(1), row.ColumnInt64(2)})
			return true
		}, s.origin.Session)
		for i := 0; i < len(threads) && err == nil && s.budget > 0; i++ {
			if s.origin.Agent = threads[i].id; i == 0 {
				s.origin.Agent = ""
				s.describe(threads[0])
			}
			err = s.readThread(db, threads[i])
		}
		return err
	})
	return err == nil && s.budget <= 0, err
}

func (s *source) describe(t thread) {
	s.origin.At = time.UnixMilli(t.updated).UTC()
	if hash := host.Hash([]byte(t.dir)); s.forHistory && hash != s.Dir { // OpenCode records no branch.
		s.Dir = hash
		s.emit(session.Event{Kind: session.Located, Text: t.dir})
	}
	if hash := host.Hash([]byte(t.title)); hash != s.Title && !strings.HasPrefix(t.title, "New session - ") {
		s.Title = hash
		s.emit(session.Event{Kind: session.Titled, Text: t.title})
	}
}

func (s *source) readThread(db sqlite.DB, t thread) error {
	from, count := s.Threads[t.id], int64(0)
	if err := db.Query(countQuery, func(row sqlite.Row) bool {
		count = row.ColumnInt64(0)
		return false
	}, t.id, from.Created, from.ID); err != nil {
		return err
	} else if count != from.Count { // An undo deletes messages.
		return fifo.ErrRewritten
	}
	// A prompt's parts are written after it, and the reply of a killed process is never completed.
	// Both have settled once a later reply is there.
	var unsettled []message
	var failure error
	settle := func() {
		for _, m := range unsettled {
			if failure == nil {
				failure = s.readMessage(db, t, m)
			}
		}
		unsettled = nil
	}
	err := db.Query(messagesQuery, func(row sqlite.Row) bool {
		m := message{row.ColumnText(0), row.ColumnInt64(1), host.FieldsOf([]byte(row.ColumnText(2)))}
		isReply := m.Is("role", "assistant")
		if isReply {
			settle()
		}
		if unsettled = append(unsettled, m); isReply && m.Object("time").Raw("completed") != nil {
			settle()
		}
		return failure == nil && s.budget > 0
	}, t.id, from.Created, from.ID)
	return cmp.Or(failure, err)
}

func (s *source) readMessage(db sqlite.DB, t thread, m message) error {
	// A fork's copies keep their times.
	if m.created < t.created && s.origin.Agent == "" && !s.Forked {
		s.Forked = true
		s.emit(session.Event{Kind: session.Forked, At: time.UnixMilli(t.created).UTC()})
	}
	s.origin.At = time.UnixMilli(m.created).UTC()
	var err error
	switch isReply := m.Is("role", "assistant"); {
	case isReply && s.forHistory:
		s.spend(m.Fields)
	case isReply:
		err = s.readReply(db, m)
	case m.Is("role", "user") && (!s.forHistory || !s.Prompted && s.origin.Agent == ""):
		err = s.readPrompt(db, m)
	}
	if err == nil {
		const messageSize = 512 // about, without its parts
		s.budget -= messageSize
		s.Threads[t.id] = cursor{m.created, s.Threads[t.id].Count + 1, m.id}
	}
	return err
}

func (s *source) eachPart(db sqlite.DB, m message, read func(id string, part host.Fields)) error {
	var index host.Indexer
	return db.Query(partsQuery, func(row sqlite.Row) bool {
		id, data := row.ColumnText(0), row.ColumnRawText(1)
		s.budget -= len(data)
		read(id, index.FieldsOf(data))
		return true
	}, m.id)
}

func (s *source) readPrompt(db sqlite.DB, m message) error {
	typed := ""
	err := s.eachPart(db, m, func(_ string, part host.Fields) { typed = cmp.Or(typed, typedText(part)) })
	if err == nil && typed != "" {
		s.Prompted = s.Prompted || s.origin.Agent == ""
		s.prompt(m.id, typed, m.Fields, s.Growth.ContextTokens, m.created < s.ReplyEnded)
		s.trackGrowth(m.id, "", typed, len(typed))
	}
	return err
}

func (s *source) readReply(db sqlite.DB, m message) error {
	if s.origin.Agent == "" {
		s.ReplyEnded = m.Object("time").Get("completed").Int()
	}
	// What this request's calls return is in the context of the next.
	if tokens := usageOf(m.Fields).InputSide(); s.origin.Agent == "" && m.Get("summary").Bool() {
		s.Growth = session.GrowthTracker{}
	} else if s.origin.Agent == "" {
		s.Growth.Reply(m.id, tokens, s.emit)
	}
	err := s.eachPart(db, m, func(id string, part host.Fields) {
		s.part(id, part)
		if state := part.Object("state"); part.Is("type", "tool") {
			s.trackGrowth(id, s.toolName(part.Text("tool")), subject(state.Object("input")), len(state.Raw("input"))+len(state.Raw("output")))
		}
	})
	if err == nil {
		s.reply(m.Fields)
	}
	return err
}

func (s *source) trackGrowth(id, tool, text string, length int) {
	if s.origin.Agent == "" && !s.forHistory {
		s.Growth.Add(id, tool, text, length)
	}
}
