package opencode

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/session"
	"agent-hud/session/price"
)

// reader turns OpenCode's messages and their parts into events. The plugin sends them in the
// shape that the store has, so one reader serves both. A message's parts come before it.
type reader struct {
	origin session.Event
	sink   func(session.Event)
	prices func() *price.Table
	// servers lists the session's MCP servers, whose names start those of their tools.
	servers func() []host.Server
	// words is the latest text of the reply that is being read.
	words string
}

func (r *reader) emit(e session.Event) { r.sink(host.WithOrigin(e, r.origin)) }

// timeOf reads a member that counts Unix milliseconds. It is zero if there is none.
func timeOf(times host.Fields, name string) time.Time {
	if ms := times.Get(name).Int(); ms > 0 {
		return time.UnixMilli(ms).UTC()
	}
	return time.Time{}
}

// typedText is what the person typed, if a part of a user message is that. OpenCode also writes such messages itself.
func typedText(part host.Fields) string {
	if !part.Is("type", "text") || part.Get("synthetic").Bool() {
		return ""
	}
	text := part.Text("text")
	// `opencode run` puts quotes around an argument with a space, and escapes those within.
	if len(text) > 2 && text[0] == '"' && strings.HasSuffix(text, `"`) && strings.Contains(text, " ") {
		if inner := text[1 : len(text)-1]; strings.Count(inner, `"`) == strings.Count(inner, `\"`) {
			return strings.ReplaceAll(inner, `\"`, `"`)
		}
	}
	return text
}

// prompt reads a user message, which in a subagent's thread sets it to work.
func (r *reader) prompt(id, typed string, message host.Fields, contextTokens int, midTurn bool) {
	at := timeOf(message.Object("time"), "created")
	if r.origin.Agent != "" {
		r.emitAboutAgent(session.Event{Kind: session.AgentStarted, At: at, Name: message.Text("agent"), Model: message.Object("model").Text("modelID")})
		return
	}
	r.emit(session.Event{Kind: session.Prompted, At: at, ID: id, Text: typed, Tokens: contextTokens, Mode: mode(message), Absorbed: midTurn})
}

// mode is the primary agent that the person chose.
func mode(message host.Fields) string {
	if name := message.Text("agent"); name != "build" {
		return name
	}
	return "default"
}

// emitAboutAgent tells the main thread of the subagent that is being read.
func (r *reader) emitAboutAgent(e session.Event) {
	main := r.origin
	e.ID, main.Agent = main.Agent, ""
	r.sink(host.WithOrigin(e, main))
}

func (r *reader) part(id string, part host.Fields) {
	if part.Is("type", "text") {
		r.words = part.Text("text")
	} else if part.Is("type", "tool") {
		r.call(id, part.Text("tool"), part.Object("state"))
	}
}

// reply reads an assistant message, which is one request.
func (r *reader) reply(message host.Fields) {
	words, at := r.words, timeOf(message.Object("time"), "completed")
	r.words = ""
	r.spend(message)
	failure := message.Object("error")
	switch isSummary := message.Get("summary").Bool(); {
	case isSummary && failure.Empty() && !at.IsZero():
		r.emit(session.Event{Kind: session.Compacted, At: at, ID: strconv.FormatInt(at.UnixMilli(), 36)})
	case isSummary, failure.Empty() && (message.Is("finish", "tool-calls") || message.Text("finish") == ""):
	case r.origin.Agent != "":
		r.emitAboutAgent(session.Event{Kind: session.AgentEnded, At: at, Outcome: ending(failure).Outcome})
	case failure.Empty() && words != "":
		said := host.LastWords(words)
		said.At = at
		r.emit(said)
	}
}

// spend counts a request, at OpenCode's own price if it has one. OpenCode records nothing for a
// session's title or an interrupted request.
func (r *reader) spend(message host.Fields) {
	times := message.Object("time")
	e := session.Event{
		Kind: session.Replied, At: timeOf(times, "completed"), Model: message.Text("modelID"), Usage: usageOf(message),
		Cost: message.Dollars("cost"), HostPriced: true, OmitsSome: true,
	}
	if e.Usage.Total() == 0 {
		return
	}
	// A fork's copy has a new id, and keeps all of these.
	e.ID = fmt.Sprintf("%x-%x", times.Get("created").Int(), host.Hash(fmt.Append(nil, times.Get("completed").Int(), e.Model, e.Usage)))
	if message.Get("summary").Bool() {
		e.Purpose = session.ForCompaction
	} else if variant := message.Text("variant"); variant != "default" && r.origin.Agent == "" {
		e.Effort = variant
	}
	// OpenCode writes 0 for a model that it has no price for, and under a subscription.
	if e.Cost == nil || *e.Cost == 0 {
		e.HostPriced = false
		e = r.prices().Priced(e)
	}
	r.emit(e)
}

// usageOf adds the reasoning, which OpenCode leaves out of the output.
func usageOf(message host.Fields) session.Usage {
	tokens := message.Object("tokens")
	return session.Usage{
		Input: tokens.Count("input"), Output: tokens.Count("output") + tokens.Count("reasoning"),
		CacheRead: tokens.Object("cache").Count("read"), CacheWrite: tokens.Object("cache").Count("write"),
	}
}

// ending is how a turn ends with this error, which may be empty.
func ending(failure host.Fields) session.Event {
	e := session.Event{Kind: session.TurnEnded, Outcome: session.Done}
	if failure.Is("name", "MessageAbortedError") {
		e.Outcome = session.Interrupted
	} else if data := failure.Object("data"); !failure.Empty() {
		said := cmp.Or(data.Text("message"), failure.Text("name"))
		if status := data.Count("statusCode"); status != 0 {
			said = strconv.Itoa(status) + " " + said
		}
		e.Outcome, e.Text = session.Failed, host.APIError("", said)
	}
	return e
}
