package claude

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/session"
	"agent-hud/session/price"
)

// transcriptFile is how far one file has been read, and what its later lines need of the earlier ones.
type transcriptFile struct {
	Tail  fifo.Tail
	Agent string    // empty for the main thread
	At    time.Time // of the latest line that had a time

	Open      map[string]call // calls that await their result
	Growth    session.GrowthTracker
	LastReply string
	LastUsage []byte
	SideModel string // of the last request outside the conversation
}

// transcript turns the lines of one file, in order, into events.
type transcript struct {
	*source
	*transcriptFile
	sink func(session.Event)
	// lines lasts for one read, so that the index of a huge line is not kept.
	lines host.Indexer
}

func (t *transcript) emit(e session.Event) {
	t.sink(host.WithOrigin(e, session.Event{At: t.At, Session: t.rec.ID, Agent: t.Agent, FromTranscript: true}))
}

func (t *transcript) decode(raw []byte) {
	line := t.lines.FieldsOf(raw)
	at, err := time.Parse(time.RFC3339, line.Text("timestamp"))
	kind := line.Text("type")
	if kind == "cost-state" && !t.At.IsZero() {
		t.hostTotal(line) // It has no time of its own.
	}
	if err != nil {
		return
	}
	t.At = at.UTC()
	switch kind {
	case "assistant":
		t.reply(line)
	case "user":
		t.user(line)
	case "attachment":
		t.attachment(line)
	case "queue-operation":
		t.notification(line.Text("content"))
	case "system":
		switch line.Text("subtype") {
		case "compact_boundary":
			t.Growth = session.GrowthTracker{}
			t.emit(session.Event{Kind: session.Compacted, ID: line.Text("uuid")})
		case "turn_duration":
			t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Done})
		}
	}
}

func (t *transcript) reply(line host.Fields) {
	message := line.Object("message")
	// A synthetic message stands for an API error, and no model wrote it.
	// Each block of a reply has a line of its own, which as a rule repeats its usage.
	id, usage := cmp.Or(message.Text("id"), line.Text("uuid")), message.Raw("usage")
	if model := message.Text("model"); model != "<synthetic>" && (id != t.LastReply || !bytes.Equal(usage, t.LastUsage)) {
		t.LastReply, t.LastUsage = id, append(t.LastUsage[:0], usage...)
		e := t.request(id, model, message.Object("usage"))
		t.emit(e)
		t.Growth.Reply(e.ID, e.Usage.InputSide(), t.emit)
	}
	for _, block := range message.Objects("content") {
		if !block.Is("type", "tool_use") {
			continue
		}
		c := newCall(block.Text("id"), block.Text("name"), block.Object("input"))
		c.At = t.At
		t.emit(c.started())
		t.Growth.Add(c.ID, c.Name, c.Subject, len(block.Raw("input")))
		t.Open[c.ID] = c
	}
}

func (t *transcript) request(id, model string, usage host.Fields) session.Event {
	speed := usage.Text("speed")
	request := price.Request{
		Model: model, Usage: usageOf(usage), Searches: usage.Object("server_tool_use").Count("web_search_requests"),
		Fast: speed == "fast", USOnly: usage.Text("inference_geo") == "us",
	}
	request.HourWrites = min(request.Usage.CacheWrite, usage.Object("cache_creation").Count("ephemeral_1h_input_tokens"))
	e := session.Event{Kind: session.Replied, ID: id, Model: model, Usage: request.Usage}
	// A speed that we have not met would have a price of its own.
	if speed == "" || speed == "standard" || request.Fast {
		e.Cost = t.prices.Cost(request)
	}
	return e
}

func usageOf(usage host.Fields) session.Usage {
	return usage.Usage("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
}

// hostTotal reads Claude Code's own total, which it writes on leaving a session.
func (t *transcript) hostTotal(line host.Fields) {
	figures := &session.Figures{Cost: line.Dollars("totalCostUSD"), Models: map[string]session.ModelTotal{}}
	for model, raw := range line.Get("modelUsage").Map() {
		spent := host.FieldsOf([]byte(raw.Raw))
		if cost := spent.Dollars("costUSD"); cost != nil {
			usage := spent.Usage("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
			name := session.Label(modelID(model))
			figures.Models[name] = session.ModelTotal{Usage: usage.Plus(figures.Models[name].Usage), Cost: *cost + figures.Models[name].Cost}
		}
	}
	t.emit(session.Event{Kind: session.HostFigures, Figures: figures})
}

func (t *transcript) user(line host.Fields) {
	message := line.Object("message")
	text := message.Text("content")
	typed := text != ""
	for _, block := range message.Objects("content") {
		if block.Is("type", "tool_result") {
			t.result(block, line)
		} else if !typed {
			text, typed = block.Text("text"), true
		}
	}
	if !typed {
		return
	}
	switch origin := line.Object("origin").Text("kind"); {
	case t.Agent != "" || line.Get("isMeta").Bool() || line.Get("isCompactSummary").Bool() || line.Get("isSidechain").Bool():
	case strings.HasPrefix(text, interruptMark):
		t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Interrupted})
	case origin != "" && origin != "human":
		t.emit(session.Event{Kind: session.TurnStarted})
	case origin == "human" || !strings.HasPrefix(text, "<"): // built-in commands are logged in tags
		e := promptEvent(line.Text("uuid"), text)
		e.Tokens = t.Growth.ContextTokens
		t.emit(e)
		t.Growth.Add(e.ID, "", e.Text, len(text))
	}
}

const interruptMark = "[Request interrupted by user"

func (t *transcript) result(block, line host.Fields) {
	id := block.Text("tool_use_id")
	c := t.Open[id]
	c.ID = id
	delete(t.Open, id)
	t.Growth.Add(id, c.Name, "", len(block.Raw("content")))

	if !block.Get("is_error").Bool() {
		c.succeeded(line.Raw("toolUseResult"), t.emit)
		return
	}
	said := block.Text("content")
	switch {
	case line.Text("toolCallEnded") == "stopped_during_run" || strings.HasPrefix(said, interruptMark):
		t.emit(c.ended(session.Interrupted))
	case line.Text("toolDenialKind") != "" || strings.HasPrefix(said, "The user doesn't want to"):
		t.emit(c.ended(session.Denied))
	default:
		t.emit(c.ended(session.Failed))
	}
}

// notification ends a background task, which may be known by either of its ids.
func (t *transcript) notification(text string) {
	if !strings.HasPrefix(text, notificationTag) {
		return
	}
	outcome := session.Failed
	switch between(text, "status") {
	case "completed":
		outcome = session.Done
	case "", "running":
		return
	}
	for _, tag := range []string{"task-id", "tool-use-id"} {
		t.emit(session.Event{Kind: session.AgentEnded, ID: between(text, tag), Outcome: outcome})
	}
}

func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}

func (t *transcript) attachment(line host.Fields) {
	switch a := line.Object("attachment"); a.Text("type") {
	case "model_call":
		t.sideRequest(a, line.Text("uuid"))
	case "deferred_tools_delta":
		connected := map[string]bool{}
		for _, name := range a.Get("addedNames").Array() {
			if server, _, ok := host.SplitMCP(name.Str); ok && !connected[server] {
				connected[server] = true
				t.emit(session.Event{Kind: session.ServerSeen, Name: cmp.Or(t.serverNames()[server], server), Outcome: session.Done})
			}
		}
		for _, server := range a.Get("failedMcpServers").Array() {
			t.emit(session.Event{Kind: session.ServerSeen, Name: server.Get("name").Str, Outcome: session.Failed})
		}
	}
}

// sideRequest counts a request outside the conversation, such as a compaction's.
// Its model is on one line and its usage on a later one.
func (t *transcript) sideRequest(a host.Fields, uuid string) {
	if model := a.Object("sent").Text("model"); model != "" {
		t.SideModel = modelID(model)
	}
	came := a.Object("came")
	if usage := came.Object("usage"); !usage.Empty() {
		e := t.request(cmp.Or(came.Text("requestId"), uuid), t.SideModel, usage)
		if e.Purpose = cmp.Or(a.Text("source"), "other"); e.Purpose == "compact" {
			e.Purpose = session.ForCompaction
		}
		t.emit(e)
	}
}
