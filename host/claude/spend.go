package claude

import (
	"bytes"
	"cmp"
	"strconv"

	"agent-hud/host"
	"agent-hud/internal/version"
	"agent-hud/session"
)

// The steps of a reply, which usage.iterations lists.
const (
	messageStep = "message"
	advisorStep = "advisor_message"
)

// forAdvice is the Purpose of an advisor's request.
const forAdvice = "advisor"

// requestID is the same wherever a request is recorded, in copies and in forks too. A gateway may give one id to
// every message and no requestId, so it includes what the first step read, which is known from the stream's start.
func requestID(id string, usage host.Fields) string {
	if steps := usage.Objects("iterations"); len(steps) > 0 {
		usage = steps[0]
	}
	read, key := usageOf(usage), make([]byte, 0, 96)
	for _, tokens := range []int{read.Input, read.CacheRead, read.CacheWrite} {
		key = append(strconv.AppendInt(key, int64(tokens), 10), '/')
	}
	return string(append(key, id...)) // The id comes last, as a long one is cut.
}

// request emits a request's advisors, and returns the request, whose own counts leave them out.
func (t *transcript) request(id, model string, usage host.Fields) session.Event {
	e := t.priced(id, model, usage)
	for i, step := range usage.Objects("iterations") {
		switch step.Text("type") {
		case messageStep:
			e.Tokens = usageOf(step).InputSide()
		case advisorStep:
			advice := t.priced(strconv.Itoa(i)+"#"+id, modelID(step.Text("model")), step)
			advice.Purpose = forAdvice
			t.emit(advice)
		default:
			// A step that we have not met may be charged on top.
			if usageOf(step).Total() > 0 {
				e.Cost, e.Billing.UnknownRate = nil, true
			}
		}
	}
	return e
}

func (t *transcript) priced(id, model string, usage host.Fields) session.Event {
	speed, used := usage.Text("speed"), usageOf(usage)
	return t.prices.Priced(session.Event{Kind: session.Replied, ID: id, Model: model, Usage: used, Billing: session.Billing{
		HourWrites: min(used.CacheWrite, usage.Object("cache_creation").Count("ephemeral_1h_input_tokens")),
		Searches:   usage.Object("server_tool_use").Count("web_search_requests"),
		Fast:       speed == "fast", USOnly: usage.Is("inference_geo", "us"), UnknownRate: !knownSpeed(speed),
	}})
}

// knownSpeed is false for one that would have a price of its own.
func knownSpeed(speed string) bool { return speed == "" || speed == "standard" || speed == "fast" }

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

// sideRequest counts a request outside the conversation, such as a compaction's.
// Its model is on one line and its usage on a later one.
func (t *transcript) sideRequest(a host.Fields, uuid string) {
	if model := a.Object("sent").Text("model"); model != "" {
		t.SideModel = modelID(model)
	}
	came := a.Object("came")
	if usage := came.Object("usage"); !usage.Empty() {
		e := t.request(requestID(cmp.Or(came.Text("requestId"), uuid), usage), t.SideModel, usage)
		if e.Purpose = cmp.Or(a.Text("source"), "other"); e.Purpose == "compact" {
			e.Purpose = session.ForCompaction
		}
		t.emit(e)
	}
}

// lastReply is what the next line needs of a file's latest reply.
type lastReply struct {
	Message, Request string
	Usage            []byte
	Counted          bool // it had input counts
	// Streaming is the uuid of its latest line, if it was counted and had no stop reason yet.
	Streaming string
}

// spend counts a reply. Each of its blocks has a line of its own, which as a rule repeats its usage.
// It returns the request, if this line tells anything new of it.
func (t *transcript) spend(line host.Fields) (e session.Event, isNew bool) {
	message := line.Object("message")
	model := message.Text("model")
	if model == "<synthetic>" { // It stands for an API error, and no model wrote it.
		return e, false
	}
	last, id := &t.LastReply, message.Text("id")
	if id == "" {
		id = line.Text("uuid")
	}
	if raw := message.Raw("usage"); id != last.Message || !bytes.Equal(raw, last.Usage) {
		usage := message.Object("usage")
		// The input grows within a reply when the provider runs a tool for it.
		if id != last.Message || last.Streaming == "" || !line.Is("parentUuid", last.Streaming) {
			last.Request = requestID(id, usage)
		}
		last.Message, last.Usage = id, append(last.Usage[:0], raw...)
		e, isNew = t.request(last.Request, model, usage), true
		e.HostVersion, e.Effort = t.version(line), line.Text("effort")
		t.emit(e)
		last.Counted = e.Usage.InputSide() > 0
	}
	if last.Streaming = ""; last.Counted && !bytes.HasPrefix(message.Raw("stop_reason"), []byte(`"`)) {
		last.Streaming = line.Text("uuid")
	}
	return e, isNew
}

// version returns that of the Claude Code that wrote a line. A resumed session may have several.
func (t *transcript) version(line host.Fields) string {
	if !line.Is("version", t.Version) {
		t.Version = session.Label(line.Text("version"))
		t.Subagents.Beside = t.Subagents.Beside || version.Older(t.Version, firstWithSubagentDir)
	}
	return t.Version
}

func (t *transcript) reply(line host.Fields) {
	if e, isNew := t.spend(line); isNew && t.Agent == "" {
		t.Growth.Reply(e.ID, e.ContextTokens(), t.emit)
	} else if isNew { // Only the main thread's context is shown.
		clear(t.Growth.Lengths)
		clear(t.Growth.Sources)
	}
	for _, block := range line.Object("message").Objects("content") {
		if !block.Is("type", "tool_use") {
			continue
		}
		c := newCall(block.Text("id"), block.Text("name"), block.Object("input"))
		c.At = t.At
		t.emit(c.started())
		t.Growth.Add(c.ID, c.Name, c.Subject, len(block.Raw("input")))
		t.Open[c.ID] = c
		t.expectInline(c, block)
	}
}
