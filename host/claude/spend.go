package claude

import (
	"bytes"
	"cmp"

	"agent-hud/host"
	"agent-hud/session"
	"agent-hud/session/price"
)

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
