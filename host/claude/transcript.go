package claude

import (
	"cmp"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/session"
)

// transcriptFile is how far one file has been read, and what its later lines need of the earlier ones.
type transcriptFile struct {
	Tail  fifo.Tail
	Agent string    // empty for the main thread
	At    time.Time // of the latest line that had a time
	// Traits counts the records of a name or a mode since then.
	Traits int
	// MarksOrigin is set once a prompt has said that a person typed it.
	MarksOrigin bool
	// ShellCommand is one that the person typed after `!`, masked, until its output is read.
	ShellCommand string

	Open      map[string]call // calls that await their result
	Growth    session.GrowthTracker
	Points    []rewindPoint // since the last compaction, oldest first
	Servers   serverLog
	LastReply lastReply
	Version   string // of the latest reply
	Subagents oldSubagents
	SideModel string // of the last request outside the conversation
}

// transcript turns the lines of one file, in order, into events.
type transcript struct {
	*source
	*transcriptFile
	sink func(session.Event)
	// lines lasts for one read, so that the index of a huge line is not kept.
	lines  host.Indexer
	copied bool // the current line, by /branch
}

func (t *transcript) emit(e session.Event) {
	e.Copied = t.copied
	t.sink(host.WithOrigin(e, session.Event{At: t.At, Session: t.rec.ID, Agent: t.Agent, FromTranscript: true}))
}

// decode reads one record. These others of 2.1.358 are left unread on purpose:
//
//	api-request, api-request-*, atis-latch   what was sent; the reply has the usage
//	call-started, tools-used                 the reply names each call too
//	file-history-snapshot                    backups for a rewind; results give the edits
//	mode, worktree-state, agent-name,        not shown
//	summary, pr-link, attribution-snapshot
//	content-replacement,                     the next reply gives the smaller context
//	system microcompact_boundary
//	system model_*fallback                   the next reply names its model
//	system api_error                         a retry; the last failure is a reply of its own
//	system local_command, informational,     text for the person
//	away_summary, memory_saved
func (t *transcript) decode(raw []byte) {
	line := t.lines.FieldsOf(raw)
	kind := line.Text("type")
	t.copied = line.Raw("forkedFrom") != nil
	if kind == "cost-state" && !t.At.IsZero() {
		t.hostTotal(line) // It has no time of its own.
	}
	if kind == "last-prompt" && isRewindMark(line) {
		t.rewindMarked()
	}
	if t.nameOrMode(kind, line); !t.advance(line) || t.decodeInline(line, raw) {
		return
	}
	if kind == "user" || kind == "attachment" || kind == "system" && !line.Is("subtype", "compact_boundary") {
		t.noticeRewind(line)
	}
	switch kind {
	case "assistant":
		t.reply(line)
		t.lastWords(line)
	case "user":
		t.user(line)
	case "attachment":
		t.attachment(line)
	case "queue-operation":
		taskNotification(line.Text("content"), t.emit)
	case "system":
		switch line.Text("subtype") {
		case "compact_boundary":
			t.Growth, t.Points = session.GrowthTracker{}, nil
			t.emit(session.Event{Kind: session.Compacted, ID: line.Text("uuid")})
		case "stop_hook_summary":
			t.stopHooksRan(line)
		case "turn_duration":
			t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Done})
		}
	}
}

// advance moves on to a record's time, and is false if it has none.
func (t *transcript) advance(line host.Fields) bool {
	at, ok := line.Time("timestamp")
	if ok && !at.Equal(t.At) {
		t.At, t.Traits = at, 0
	}
	return ok
}

// nameOrMode reads a record of the session's name or mode. These have no time, so each is put just after the one before.
func (t *transcript) nameOrMode(kind string, line host.Fields) {
	var e session.Event
	switch kind {
	case "custom-title":
		e.Kind, e.Text = session.Named, line.Text("customTitle")
	case "ai-title":
		e.Kind, e.Text = session.Titled, line.Text("aiTitle")
	case "permission-mode":
		e.Kind, e.Mode = session.Configured, line.Text("permissionMode")
	default:
		return
	}
	t.Traits++
	e.At = cmp.Or(t.At, time.Unix(0, 0).UTC()).Add(time.Duration(t.Traits))
	t.emit(e)
}
