package pi

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// reader turns pi's messages into events. The extension sends them in the shape
// that the session file has, so one reader serves both.
type reader struct {
	env    map[string]string
	origin session.Event
	sink   func(session.Event)
	history
}

// history is what later messages need of the earlier ones.
type history struct {
	Open map[string]call // calls that await their result
	// Growth is tracked only for the session file, which has whole results.
	Growth session.GrowthTracker
}

// call is what the end of a tool's use needs of its start.
type call struct {
	Path         string
	LinesWritten int
}

func newReader(rec registry.Record, fromTranscript bool) reader {
	return reader{env: rec.Env, origin: session.Event{Session: rec.ID, FromTranscript: fromTranscript}, history: history{Open: map[string]call{}}}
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

func (r *reader) trackGrowth(id, tool, subject string, content []byte) {
	if r.origin.FromTranscript {
		r.Growth.Add(id, tool, subject, len(content))
	}
}

// spend counts a request at pi's own price.
func (r *reader) spend(id, model, purpose string, usage host.Fields) {
	if usage.Empty() {
		return
	}
	e := session.Event{
		Kind: session.Replied, ID: id, Model: model, Purpose: purpose, Usage: usage.Usage("input", "output", "cacheRead", "cacheWrite"),
		Cost: usage.Object("cost").Dollars("total"), HostPriced: true,
	}
	if r.emit(e); purpose == "" && r.origin.FromTranscript {
		r.Growth.Reply(id, e.Usage.InputSide(), r.emit)
	}
}

func (r *reader) started(use host.Fields) {
	id, name, args := use.Text("id"), use.Text("name"), use.Object("arguments")
	c := call{Path: home(r.env, strings.TrimPrefix(args.Text("path"), "@"))}
	for range strings.Lines(args.Text("content")) {
		c.LinesWritten++
	}
	r.Open[id] = c
	subject := cmp.Or(args.Text("command"), args.Text("pattern"), args.Text("query"), args.Text("target"), c.Path)
	r.emit(session.Event{Kind: session.ToolStarted, ID: id, Name: name, Text: subject, Lookup: host.LookupKind(name, args.Text("command"))})
	r.trackGrowth(id, name, subject, use.Raw("arguments"))
}

func (r *reader) ended(result host.Fields) {
	e := session.Event{Kind: session.ToolEnded, ID: result.Text("toolCallId"), Name: result.Text("toolName"), Outcome: session.Done}
	c := r.Open[e.ID]
	delete(r.Open, e.ID)
	r.trackGrowth(e.ID, e.Name, "", result.Raw("content"))
	switch {
	case result.Get("isError").Bool() && strings.HasSuffix(text(result.Get("content")), " aborted"):
		e.Outcome = session.Interrupted
	case result.Get("isError").Bool():
		e.Outcome = session.Failed
	case c.Path == "":
	case e.Name == "write":
		e.Edits = []session.File{{Path: c.Path, Added: c.LinesWritten}}
	case e.Name == "edit":
		e.Edits = []session.File{{Path: c.Path}}
		_, hunks, _ := strings.Cut(result.Get("details").Get("patch").Str, "\n@@")
		for line := range strings.Lines(hunks) {
			e.Edits[0].Count(line)
		}
	}
	r.emit(e)
}
