package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/internal/host"
	"agent-hud/internal/price"
	"agent-hud/session"
)

// transcript turns the lines of one file, in order, into events.
type transcript struct {
	prices  *price.Table
	servers map[string]string // true MCP server names, by the form that tool names use
	stamp   session.Event
	sink    func(session.Event)

	open      map[string]call // calls that await their result
	intake    session.Intake
	sideModel string // of the last request outside the conversation
}

func (t *transcript) emit(e session.Event) { t.sink(host.Stamped(e, t.stamp)) }

func (t *transcript) decode(raw []byte) {
	line := host.FieldsOf(gjson.ParseBytes(raw))
	at, err := time.Parse(time.RFC3339, line.Text("timestamp"))
	if line.Text("type") == "cost-state" && !t.stamp.At.IsZero() {
		t.bill(line) // It has no time of its own.
	}
	if err != nil {
		return
	}
	t.stamp.At = at
	switch line.Text("type") {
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
			t.intake = session.Intake{}
			t.emit(session.Event{Kind: session.Compacted, ID: line.Text("uuid")})
		case "turn_duration":
			t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Done})
		}
	}
}

func (t *transcript) reply(line host.Fields) {
	message := host.FieldsOf(line["message"])
	// A synthetic message stands for an API error, and no model wrote it.
	if model := message.Text("model"); model != "<synthetic>" {
		e := t.request(cmp.Or(message.Text("id"), line.Text("uuid")), model, message["usage"])
		t.emit(e)
		t.intake.Reply(e.ID, e.Usage.InputSide(), t.emit)
	}
	for _, block := range message["content"].Array() {
		f := host.FieldsOf(block)
		if f.Text("type") != "tool_use" {
			continue
		}
		c := call{id: f.Text("id"), name: f.Text("name"), input: f["input"], at: t.stamp.At}
		e := c.started()
		t.emit(e)
		t.intake.Add(c.id, c.name, e.Text, len(c.input.Raw))
		if !needsInput(c.name) {
			c.input = gjson.Result{}
		}
		t.open[c.id] = c
	}
}

func (t *transcript) request(id, model string, raw gjson.Result) session.Event {
	usage := host.FieldsOf(raw)
	request := price.Request{Model: model, Usage: usageOf(usage)}
	request.HourWrites = min(request.Usage.CacheWrite, int(usage["cache_creation"].Get("ephemeral_1h_input_tokens").Int()))
	request.Searches = max(0, int(usage["server_tool_use"].Get("web_search_requests").Int()))
	request.Fast, request.USOnly = usage.Text("speed") == "fast", usage.Text("inference_geo") == "us"
	e := session.Event{Kind: session.Replied, ID: id, Model: model, Usage: request.Usage}
	// A speed that we have not met would have a price of its own.
	if speed := usage.Text("speed"); speed == "" || speed == "standard" || request.Fast {
		e.Cost = t.prices.Cost(request)
	}
	return e
}

func usageOf(usage host.Fields) session.Usage {
	return usage.Usage("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
}

// bill is Claude Code's own total, which it writes on leaving a session.
func (t *transcript) bill(line host.Fields) {
	quote := &session.Quote{Cost: host.Dollars(line["totalCostUSD"]), Models: map[string]session.Spent{}}
	for model, raw := range host.FieldsOf(line["modelUsage"]) {
		if spent := host.FieldsOf(raw); host.Dollars(spent["costUSD"]) != nil {
			usage := spent.Usage("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
			name := session.Label(modelID(model))
			quote.Models[name] = session.Spent{Usage: usage.Plus(quote.Models[name].Usage), Cost: *host.Dollars(spent["costUSD"]) + quote.Models[name].Cost}
		}
	}
	t.emit(session.Event{Kind: session.Quoted, Quote: quote})
}

func (t *transcript) user(line host.Fields) {
	content := line["message"].Get("content")
	text, typed := content.Str, content.Type == gjson.String
	if content.IsArray() {
		for _, block := range content.Array() {
			if f := host.FieldsOf(block); f.Text("type") == "tool_result" {
				t.result(f, line)
			} else if !typed {
				text, typed = f.Text("text"), true
			}
		}
	}
	origin := line["origin"].Get("kind").Str
	switch {
	case !typed || t.stamp.Agent != "" || line["isMeta"].Bool() || line["isCompactSummary"].Bool() || line["isSidechain"].Bool():
	case strings.HasPrefix(text, interruptMark):
		t.emit(session.Event{Kind: session.TurnEnded, Outcome: session.Interrupted})
	case origin != "" && origin != "human":
		t.emit(session.Event{Kind: session.Woken})
	case origin == "human" || !strings.HasPrefix(text, "<"): // built-in commands are logged in tags
		e := promptEvent(line.Text("uuid"), text)
		e.Tokens = t.intake.Tokens()
		t.emit(e)
		t.intake.Add(e.ID, "", e.Text, len(text))
	}
}

const interruptMark = "[Request interrupted by user"

func (t *transcript) result(block, line host.Fields) {
	id := block.Text("tool_use_id")
	c := t.open[id]
	c.id = id
	delete(t.open, id)
	t.intake.Add(id, c.name, "", len(block["content"].Raw))

	if !block["is_error"].Bool() {
		c.succeeded(line["toolUseResult"], t.emit)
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
	switch a := line["attachment"]; a.Get("type").Str {
	case "model_call":
		t.sideRequest(host.FieldsOf(a), line.Text("uuid"))
	case "deferred_tools_delta":
		connected := map[string]bool{}
		for _, name := range a.Get("addedNames").Array() {
			if server, _, ok := host.SplitMCP(name.Str); ok && !connected[server] {
				connected[server] = true
				t.emit(session.Event{Kind: session.ServerSeen, Name: cmp.Or(t.servers[server], server), Outcome: session.Done})
			}
		}
		for _, server := range a.Get("failedMcpServers").Array() {
			t.emit(session.Event{Kind: session.ServerSeen, Name: server.Get("name").Str, Outcome: session.Failed})
		}
	}
}

// sideRequest books a request outside the conversation, such as a compaction's.
// Its model is on one line and its usage on a later one.
func (t *transcript) sideRequest(a host.Fields, uuid string) {
	if model := a["sent"].Get("model").Str; model != "" {
		t.sideModel = modelID(model)
	}
	if usage := a["came"].Get("usage"); usage.IsObject() {
		e := t.request(cmp.Or(a["came"].Get("requestId").Str, uuid), t.sideModel, usage)
		if e.Purpose = cmp.Or(a.Text("source"), "other"); e.Purpose == "compact" {
			e.Purpose = session.ForCompaction
		}
		t.emit(e)
	}
}
