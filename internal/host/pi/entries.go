package pi

import (
	"cmp"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/internal/host"
	"agent-hud/session"
)

// reader turns pi's messages into events. The extension sends them in the shape
// that the session file has, so one reader serves both.
type reader struct {
	env   map[string]string
	stamp session.Event
	sink  func(session.Event)
	open  map[string]call
}

// call is what the end of a tool's use needs of its start.
type call struct {
	path    string
	written int // lines
}

func (r *reader) emit(e session.Event) { r.sink(host.Stamped(e, r.stamp)) }

func text(content gjson.Result) string {
	return cmp.Or(content.Str, content.Get(`#(type=="text").text`).Str)
}

func (r *reader) prompt(id string, message host.Fields) {
	typed := text(message["content"])
	if rest, isSkill := strings.CutPrefix(typed, `<skill name="`); isSkill {
		name, _, _ := strings.Cut(rest, `"`)
		_, args, _ := strings.Cut(rest, "</skill>")
		typed = strings.TrimSpace("/skill:" + name + " " + strings.TrimSpace(args))
	}
	r.emit(session.Event{Kind: session.Prompted, ID: id, Text: typed})
}

// spend books a request at pi's own price.
func (r *reader) spend(id, model, purpose string, raw gjson.Result) {
	usage := host.FieldsOf(raw)
	if usage == nil {
		return
	}
	count := func(name string) int { return max(0, int(usage[name].Int())) }
	e := session.Event{Kind: session.Replied, ID: id, Model: model, Purpose: purpose, Usage: session.Usage{
		Input: count("input"), Output: count("output"), CacheRead: count("cacheRead"), CacheWrite: count("cacheWrite"),
	}}
	if usd := usage["cost"].Get("total"); usd.Type == gjson.Number {
		e.Cost, e.HostPriced = new(session.Money(math.Round(usd.Num*float64(session.Dollar)))), true
	}
	r.emit(e)
}

func (r *reader) started(use host.Fields) {
	id, name, args := use.Text("id"), use.Text("name"), host.FieldsOf(use["arguments"])
	c := call{path: strings.Clone(home(r.env, strings.TrimPrefix(args.Text("path"), "@")))}
	for range strings.Lines(args.Text("content")) {
		c.written++
	}
	r.open[strings.Clone(id)] = c
	r.emit(session.Event{
		Kind: session.ToolStarted, ID: id, Name: name, Lookup: host.LookupBy(name, args.Text("command")),
		Text: cmp.Or(args.Text("command"), args.Text("pattern"), args.Text("query"), args.Text("target"), c.path),
	})
}

func (r *reader) ended(result host.Fields) {
	e := session.Event{Kind: session.ToolEnded, ID: result.Text("toolCallId"), Name: result.Text("toolName"), Outcome: session.Done}
	c := r.open[e.ID]
	delete(r.open, e.ID)
	switch {
	case result["isError"].Bool() && strings.HasSuffix(text(result["content"]), " aborted"):
		e.Outcome = session.Interrupted
	case result["isError"].Bool():
		e.Outcome = session.Failed
	case c.path == "":
	case e.Name == "write":
		e.Edit = &session.File{Path: c.path, Added: c.written}
	case e.Name == "edit":
		e.Edit = &session.File{Path: c.path}
		_, hunks, _ := strings.Cut(result["details"].Get("patch").Str, "\n@@")
		for line := range strings.Lines(hunks) {
			e.Edit.Count(line)
		}
	}
	r.emit(e)
}
