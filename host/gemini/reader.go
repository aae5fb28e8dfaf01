package gemini

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/internal/regular"
	"agent-hud/session"
)

// rewindDepth is how many prompts are remembered. After a rewind past them the context is unknown until the next reply.
const rewindDepth = 32

// reader turns the lines of one thread's file into events.
type reader struct {
	*source
	*thread
	agent string
	sink  func(session.Event)
}

func (r reader) emit(e session.Event) {
	r.sink(host.WithOrigin(e, session.Event{At: r.At, Session: r.rec.ID, Agent: r.agent, FromTranscript: true}))
}

// detailed reports whether this is the main thread of a live source.
func (r reader) detailed() bool { return r.agent == "" && !r.forHistory }

func (r reader) decode(raw []byte) {
	isChange := bytes.HasPrefix(raw, []byte(`{"$`))
	r.Copying = r.Copying && !isChange
	if bytes.HasPrefix(raw, []byte(`{"$patch"`)) || r.forHistory && r.Prompted && string(host.Leading(raw, "type")) == "user" {
		return // A patch may remove a reply, but its tokens were spent.
	}
	switch line := r.lines.FieldsOf(raw); {
	case line.Raw("$rewindTo") != nil:
		r.rewind(line.Text("$rewindTo"))
	case isChange:
		r.summary(line.Object("$set"))
	case line.Raw("sessionId") != nil:
		r.header(line)
	default:
		r.message(line)
	}
}

func (r reader) header(line host.Fields) {
	at, ok := line.Time("startTime")
	if !ok {
		return
	}
	r.At = at
	if r.agent != "" && !r.forHistory {
		r.emit(session.Event{Kind: session.AgentStarted, ID: r.agent})
	} else if r.agent == "" && r.forHistory { // Gemini CLI records no branch.
		dir, _ := regular.Read(filepath.Join(filepath.Dir(filepath.Dir(r.Tail.Path)), ".project_root"), 4096)
		r.emit(session.Event{Kind: session.Located, Text: strings.TrimSpace(string(dir))})
	}
}

// summary reads the line that describes a session in Gemini CLI's own list.
func (r reader) summary(fields host.Fields) {
	if text := fields.Text("summary"); text != "" && r.agent == "" && !r.At.IsZero() {
		r.emit(session.Event{Kind: session.Titled, Text: text})
	}
}

func (r reader) message(m host.Fields) {
	at, ok := m.Time("timestamp")
	if !ok {
		return
	}
	r.At = at
	switch kind, id := m.Text("type"), m.Text("id"); {
	case kind == "user":
		r.user(id, m)
	case kind == "gemini" && m.Raw("model") == nil:
		r.Copying = true // No model wrote it just now.
	case kind == "gemini":
		r.reply(id, m)
	case strings.HasPrefix(id, "import-"): // --session-file starts a session with a copy of another.
		r.emit(session.Event{Kind: session.Forked})
	case r.detailed():
		r.notice(m.Text("content"))
	}
}

func (r reader) user(id string, m host.Fields) {
	text := typedText(textOf(m, "content"))
	switch parts := m.Objects("content"); {
	case r.Copying:
	case slices.ContainsFunc(parts, func(part host.Fields) bool { return part.Raw("functionResponse") != nil }):
		for _, part := range parts {
			if result := part.Object("functionResponse"); r.detailed() && !result.Empty() {
				r.Growth.Add(result.Text("id"), result.Text("name"), "", len(result.Raw("response")))
			}
		}
	case isSnapshot(text):
		if r.Copying = true; r.detailed() {
			r.Growth = session.GrowthTracker{}
			r.emit(session.Event{Kind: session.Compacted, ID: id})
		}
	case text != "":
		r.prompt(id, cmp.Or(textOf(m, "displayContent"), text), len(m.Raw("content")))
	}
}

func (r reader) prompt(id, text string, size int) {
	first := !r.Prompted
	r.Prompted = true
	switch {
	case r.detailed():
		r.emit(session.Event{Kind: session.Prompted, ID: id, Text: text, Tokens: r.Growth.ContextTokens})
		r.Growth.Add(id, "", text, size)
		r.Prompts = append(r.Prompts[max(0, len(r.Prompts)-rewindDepth):], promptMark{host.Hash([]byte(id)), r.At, r.Growth.ContextTokens})
	case !first:
	case r.agent == "":
		r.emit(session.Event{Kind: session.Prompted, ID: id, Text: text})
	case !r.forHistory:
		task := host.Hash([]byte(text))
		r.emit(session.Event{Kind: session.AgentDescribed, ID: r.agent, Name: r.AgentTypes[task], Text: text})
		delete(r.AgentTypes, task)
	}
}

// reply reads one request. Its line is written again, with its tokens, when its calls start and when they end.
func (r reader) reply(id string, m host.Fields) {
	if tokens := m.Object("tokens"); !tokens.Empty() {
		input := tokens.Count("input")
		cached := min(input, tokens.Count("cached"))
		usage := session.Usage{Input: input - cached + tokens.Count("tool"), CacheRead: cached, Output: tokens.Count("output") + tokens.Count("thoughts")}
		r.emit(r.prices.Priced(session.Event{Kind: session.Replied, ID: id, Model: m.Text("model"), Usage: usage, Tokens: input}))
		if r.detailed() {
			r.Growth.Reply(id, input, r.emit)
		}
	}
	if r.forHistory {
		return
	}
	calls := m.Objects("toolCalls")
	r.noteOpenCalls(calls)
	if words := textOf(m, "content"); words != "" && len(calls) == 0 && r.agent == "" {
		r.emit(host.LastWords(words))
	}
	for _, fields := range calls {
		r.call(callOf(fields))
	}
}

// notice reads what was shown to the person. It is the only sign of a turn that was interrupted or failed.
func (r reader) notice(text string) {
	if _, cause, failed := strings.Cut(text, "[API Error: "); failed {
		cause, _, _ = strings.Cut(cause, "]\n")
		r.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Failed, Text: host.APIError("", strings.TrimSuffix(cause, "]"))})
	} else if text == "Request cancelled." || text == "User cancelled the request." {
		r.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Interrupted})
	}
}

// rewind drops the message with this id, and all that followed. A request that came to nothing is taken back so too.
func (r reader) rewind(id string) {
	if !r.detailed() || r.At.IsZero() {
		return
	}
	e, hash := session.Event{Kind: session.Rewound, ID: id}, host.Hash([]byte(id))
	if i := slices.IndexFunc(r.Prompts, func(p promptMark) bool { return p.ID == hash }); i >= 0 {
		e.At, e.BackTo, e.Tokens = r.At.Add(time.Microsecond), r.Prompts[i].At, r.Prompts[i].Tokens
	}
	r.Growth = session.GrowthTracker{ContextTokens: e.Tokens}
	r.emit(e)
}
