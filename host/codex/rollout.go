package codex

import (
	"cmp"
	"path"
	"strconv"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/session"
)

// rollout is how far one file has been read, and what its later lines need of the earlier ones.
type rollout struct {
	// Tail has no path until the file has been found.
	Tail fifo.Tail
	// Agent is the Thread, if that is a subagent's.
	Thread, Agent string
	// Start is the ordinal of a subagent's first line of its own. Those before it repeat its parent's.
	Start int
	// End is set for the base of a fork, and Finished once that ordinal is reached.
	End      int
	Finished bool

	Opened, Prompted bool
	Forked           time.Time
	Turn, Model      string
	Window           int
	Spending
	Growth session.GrowthTracker
}

// reader turns the lines of a rollout into events.
type reader struct {
	*source
	*rollout
	sink func(session.Event)
	at   time.Time // of the line
}

func (r *reader) emit(e session.Event) {
	if r.forHistory && !host.InHistory(e.Kind) {
		return
	}
	e.Copied = r.End > 0 || r.inCopiedTurn()
	r.sink(host.WithOrigin(e, session.Event{At: r.at, Session: r.id, Agent: r.Agent, FromTranscript: true}))
}

// inCopiedTurn is for older versions, whose forks copy their parent's lines under new times.
func (r *reader) inCopiedTurn() bool {
	if r.Forked.IsZero() {
		return false
	}
	began, ok := timeOf(r.Turn)
	return ok && began.Before(r.Forked)
}

func (r *reader) decode(raw []byte) {
	if r.Finished || !r.skim(raw) {
		return
	}
	line := r.lines.FieldsOf(raw)
	at, ok := line.Time("timestamp")
	if !r.reaches(line.Count("ordinal")) || !ok {
		return
	}
	r.at = at
	switch payload := line.Object("payload"); {
	case line.Is("type", "token_usage_record"):
		r.request(payload)
	case line.Is("type", "event_msg"):
		r.event(payload)
	case line.Is("type", "response_item"):
		r.refusedPatch(payload)
	case line.Is("type", "turn_context"):
		r.Turn, r.Model = session.Label(cmp.Or(payload.Text("turn_id"), r.Turn)), session.Label(payload.Text("model"))
		r.emit(session.Event{Kind: session.ModelChosen, Model: r.Model, Window: r.Window, Effort: payload.Text("effort")})
	case line.Is("type", "compacted"):
		r.Growth = session.GrowthTracker{}
		r.emit(session.Event{Kind: session.Compacted, ID: r.Thread + r.timeID()})
	case line.Is("type", "session_meta"):
		r.header(payload)
	}
}

// reaches reports whether a line is in the part of the rollout that counts.
func (r *reader) reaches(ordinal int) bool {
	r.Finished = r.End > 0 && ordinal >= r.End
	return !r.Finished && ordinal >= r.Start
}

func (r *reader) timeID() string { return strconv.FormatInt(r.at.UnixMilli(), 36) }

// header reads a session_meta. Any but the first was copied from an ancestor.
func (r *reader) header(meta host.Fields) {
	if r.Family = host.Hash(meta.Raw("id")); r.Opened {
		return
	}
	r.Opened, r.Start = true, meta.Count("subagent_history_start_ordinal")
	if b := baseOf(meta); b.Thread != "" {
		r.Itemized = true
		if r.Agent == "" && b.End > 0 {
			r.follow(&rollout{Thread: session.Label(b.Thread), End: min(b.End, cmp.Or(r.End, b.End)), Prompted: r.forHistory})
		}
	}
	if r.End > 0 {
		return
	}
	if meta.Text("forked_from_id") != "" {
		if r.Forked, _ = timeOf(r.Thread); r.Agent == "" {
			r.emit(session.Event{Kind: session.Forked, At: r.Forked})
		}
	}
	if r.forHistory {
		r.emit(session.Event{Kind: session.Located, Text: meta.Text("cwd"), Name: meta.Object("git").Text("branch")})
	}
}

func (r *reader) event(e host.Fields) {
	switch e.Text("type") {
	case "task_started":
		r.Turn, r.Window = session.Label(e.Text("turn_id")), e.Count("model_context_window")
	case "user_message":
		r.prompt(e.Text("message"))
	case "item_completed":
		r.item(e)
	case "token_count":
		r.count(e)
	case "turn_aborted":
		r.endTurn(session.Interrupted, "")
	case "task_complete":
		if failure := e.Object("error"); !failure.Empty() {
			r.endTurn(session.Failed, host.APIError("", failure.Text("message")))
			return
		}
		if words := e.Text("last_agent_message"); words != "" {
			r.emit(host.LastWords(words))
		}
		r.endTurn(session.Done, "")
	}
}

func (r *reader) endTurn(outcome session.Outcome, cause string) {
	if r.Agent != "" {
		r.emit(session.Event{Kind: session.AgentEnded, ID: r.Agent, Outcome: outcome})
	} else {
		r.emit(session.Event{Kind: session.TurnEnded, Outcome: outcome, Text: cause})
	}
}

func (r *reader) prompt(text string) {
	if r.End > 0 || r.Agent != "" || r.forHistory && r.Prompted {
		return
	}
	r.Prompted = true
	r.emit(session.Event{Kind: session.Prompted, ID: cmp.Or(r.Turn, r.timeID()), Text: text, Tokens: r.Growth.ContextTokens})
	if !r.forHistory {
		r.Growth.Add(r.Turn, "", text, len(text))
	}
}

func (r *reader) item(e host.Fields) {
	switch item := e.Object("item"); {
	case item.Is("type", "UserMessage"):
		r.prompt(item.Get("content").Get(`#(type=="text").text`).Str)
	case item.Is("type", "SubAgentActivity"):
		if id := session.Label(item.Text("agent_thread_id")); r.End == 0 && item.Is("kind", "started") {
			name := path.Base(item.Text("agent_path"))
			r.follow(&rollout{Thread: id, Agent: id})
			r.emit(session.Event{Kind: session.AgentStarted, ID: id, Name: name, Model: item.Text("model"), Background: true})
			// The item has the id of the call that started it.
			r.emit(session.Event{Kind: session.ToolStarted, ID: item.Text("id"), Name: spawnTool, Text: name})
			r.emit(session.Event{Kind: session.ToolEnded, ID: item.Text("id"), Name: spawnTool, Outcome: session.Done})
		}
	case !r.forHistory:
		began := r.at
		if ms := e.Get("started_at_ms").Int(); ms > 0 && ms < r.at.UnixMilli() {
			began = time.UnixMilli(ms).UTC()
		}
		r.toolItem(item, began)
	}
}
