package pi

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// reader turns pi's messages into events. The extension sends them in the shape
// that the session file has, so one reader serves both.
type reader struct {
	env    map[string]string
	origin session.Event
	sink   func(session.Event)
	prices func() *price.Table
	history
}

// history is what later messages need of the earlier ones.
type history struct {
	// Open has the calls that await their result, each with its file and the lines that a write changes.
	Open map[string]session.File
	// Growth is tracked only for the session file, which has whole results.
	Growth session.GrowthTracker
}

func newReader(rec registry.Record, fromTranscript bool) reader {
	return reader{
		env: rec.Env, origin: session.Event{Session: rec.ID, FromTranscript: fromTranscript},
		prices: sync.OnceValue(price.Load), history: history{Open: map[string]session.File{}},
	}
}

func (r *reader) emit(e session.Event) { r.sink(host.WithOrigin(e, r.origin)) }

func text(content gjson.Result) string {
	return cmp.Or(content.Str, content.Get(`#(type=="text").text`).Str)
}

func (r *reader) prompt(id string, message host.Fields) {
	typed := text(message.Get("content"))
	if rest, isSkill := strings.CutPrefix(typed, `<skill name="`); isSkill {
		name, _, _ := strings.Cut(rest, `"`)
		_, args, _ := strings.Cut(rest, "</skill>")
		typed = strings.TrimSpace("/skill:" + name + " " + strings.TrimSpace(args))
	}
	r.emit(session.Event{Kind: session.Prompted, ID: id, Text: typed, Tokens: r.Growth.ContextTokens})
	r.trackGrowth(id, "", typed, message.Raw("content"))
}

// lastWords reads a reply that may end the turn.
func (r *reader) lastWords(message host.Fields) {
	if message.Is("stopReason", "toolUse") || message.Is("stopReason", "error") || message.Is("stopReason", "aborted") {
		return
	}
	parts := []string{message.Text("content")}
	for _, block := range message.Objects("content") {
		if block.Is("type", "text") {
			parts = append(parts, block.Text("text"))
		}
	}
	if words := strings.Join(parts, ""); words != "" {
		r.emit(host.LastWords(words))
	}
}

// badEnding is how the turn ends if this reply is its last. It is zero unless the reply failed or was aborted.
func badEnding(message host.Fields) session.Event {
	// An abort that comes between two requests is recorded as an error of the second.
	switch why := message.Text("errorMessage"); {
	case message.Is("stopReason", "aborted"), message.Is("stopReason", "error") && strings.HasSuffix(strings.TrimSuffix(why, "."), " aborted"):
		return session.Event{Kind: session.TurnEnded, Outcome: session.Interrupted}
	case message.Is("stopReason", "error"):
		return session.Event{Kind: session.TurnEnded, Outcome: session.Failed, Text: host.APIError("", why)}
	}
	return session.Event{}
}

func (r *reader) trackGrowth(id, tool, subject string, content []byte) {
	if r.origin.FromTranscript {
		r.Growth.Add(id, tool, subject, len(content))
	}
}

// spend counts a request at pi's own price. An entry's id is short, and unique only with its time, which copies keep.
func (r *reader) spend(id, model, purpose string, usage host.Fields) {
	if usage.Empty() {
		return
	}
	e := session.Event{
		Kind: session.Replied, ID: id + "@" + strconv.FormatInt(r.origin.At.UnixMilli(), 36), Model: model, Purpose: purpose, Usage: usage.Usage("input", "output", "cacheRead", "cacheWrite"),
		Cost: usage.Object("cost").Dollars("total"), HostPriced: true,
	}
	// pi writes 0 for a model that it has no price for.
	if e.Usage.Total() > 0 && (e.Cost == nil || *e.Cost == 0) {
		e.Billing.HourWrites, e.HostPriced = min(e.Usage.CacheWrite, usage.Count("cacheWrite1h")), false
		e = r.prices().Priced(e)
	}
	if r.emit(e); purpose == "" && r.origin.FromTranscript {
		r.Growth.Reply(id, e.Usage.InputSide(), r.emit)
	}
}

func (r *reader) started(use host.Fields) {
	id, name, args := use.Text("id"), use.Text("name"), use.Object("arguments")
	file := session.File{Path: expandHome(r.env, strings.TrimPrefix(args.Text("path"), "@"))}
	// Only the extension sees what a write replaces.
	if old, content := use.Text("replaces"), args.Text("content"); old != "" {
		countPatch(&file, string(diff.Diff("old", []byte(old), "new", []byte(content))))
	} else {
		for range strings.Lines(content) {
			file.Added++
		}
	}
	r.Open[id] = file
	subject := cmp.Or(args.Text("command"), args.Text("pattern"), args.Text("query"), args.Text("target"), file.Path)
	r.emit(session.Event{Kind: session.ToolStarted, ID: id, Name: name, Text: subject, Lookup: host.LookupKind(name, args.Text("command"))})
	r.trackGrowth(id, name, subject, use.Raw("arguments"))
}

func (r *reader) ended(result host.Fields) {
	e := session.Event{Kind: session.ToolEnded, ID: result.Text("toolCallId"), Name: result.Text("toolName"), Outcome: session.Done}
	e.Took = result.Millis("durationMs")
	file := r.Open[e.ID]
	delete(r.Open, e.ID)
	r.trackGrowth(e.ID, e.Name, "", result.Raw("content"))
	switch {
	case result.Get("isError").Bool() && strings.HasSuffix(text(result.Get("content")), " aborted"):
		e.Outcome = session.Interrupted
	case result.Get("isError").Bool():
		e.Outcome = session.Failed
	case file.Path == "":
	case e.Name == "write":
		e.Edits = []session.File{file}
	case e.Name == "edit":
		e.Edits = []session.File{{Path: file.Path}}
		countPatch(&e.Edits[0], result.Get("details").Get("patch").Str)
	}
	r.emit(e)
}

// countPatch adds the lines of a unified diff to file.
func countPatch(file *session.File, patch string) {
	_, hunks, _ := strings.Cut(patch, "\n@@")
	for line := range strings.Lines(hunks) {
		file.Count(line)
	}
}
