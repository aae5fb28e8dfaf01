package pi

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/session"
)

// reader turns pi's messages into events. The extension sends them in the shape
// that the session file has, so one reader serves both.
type reader struct {
	env   map[string]string
	stamp session.Event
	sink  func(session.Event)
	open  map[string]call
	// intake is kept for the session file, which has whole results.
	intake session.GrowthTracker
}

// call is what the end of a tool's use needs of its start.
type call struct {
	path    string
	written int // lines
}

func (r *reader) emit(e session.Event) { r.sink(host.WithOrigin(e, r.stamp)) }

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
	r.emit(session.Event{Kind: session.Prompted, ID: id, Text: typed, Tokens: r.intake.Tokens()})
	r.took(id, "", typed, message.Raw("content"))
}

func (r *reader) took(id, tool, subject string, content []byte) {
	if r.stamp.FromTranscript {
		r.intake.Add(id, tool, subject, len(content))
	}
}

// spend books a request at pi's own price.
func (r *reader) spend(id, model, purpose string, usage host.Fields) {
	if usage.Empty() {
		return
	}
	e := session.Event{
		Kind: session.Replied, ID: id, Model: model, Purpose: purpose, Usage: usage.Usage("input", "output", "cacheRead", "cacheWrite"),
		Cost: usage.Object("cost").Dollars("total"), HostPriced: true,
	}
	if r.emit(e); purpose == "" && r.stamp.FromTranscript {
		r.intake.Reply(id, e.Usage.InputSide(), r.emit)
	}
}

func (r *reader) started(use host.Fields) {
	id, name, args := use.Text("id"), use.Text("name"), use.Object("arguments")
	c := call{path: home(r.env, strings.TrimPrefix(args.Text("path"), "@"))}
	for range strings.Lines(args.Text("content")) {
		c.written++
	}
	r.open[id] = c
	subject := cmp.Or(args.Text("command"), args.Text("pattern"), args.Text("query"), args.Text("target"), c.path)
	r.emit(session.Event{Kind: session.ToolStarted, ID: id, Name: name, Text: subject, Lookup: host.LookupKind(name, args.Text("command"))})
	r.took(id, name, subject, use.Raw("arguments"))
}

func (r *reader) ended(result host.Fields) {
	e := session.Event{Kind: session.ToolEnded, ID: result.Text("toolCallId"), Name: result.Text("toolName"), Outcome: session.Done}
	c := r.open[e.ID]
	delete(r.open, e.ID)
	r.took(e.ID, e.Name, "", result.Raw("content"))
	switch {
	case result.Get("isError").Bool() && strings.HasSuffix(text(result.Get("content")), " aborted"):
		e.Outcome = session.Interrupted
	case result.Get("isError").Bool():
		e.Outcome = session.Failed
	case c.path == "":
	case e.Name == "write":
		e.Edit = &session.File{Path: c.path, Added: c.written}
	case e.Name == "edit":
		e.Edit = &session.File{Path: c.path}
		_, hunks, _ := strings.Cut(result.Get("details").Get("patch").Str, "\n@@")
		for line := range strings.Lines(hunks) {
			e.Edit.Count(line)
		}
	}
	r.emit(e)
}
