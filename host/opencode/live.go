package opencode

import (
	"cmp"
	"maps"
	"slices"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// liveSession is a session that the person has sent a prompt to.
type liveSession struct {
	rec registry.Record
	// threads has a reader for each subagent, and under "" for the main thread.
	threads map[string]*reader
	model   string
	window  int
	busy    bool
	// turnID is the id of the prompt that began the turn.
	turnID string
	// ending is how the turn ends if nothing more happens in it.
	ending session.Event
	// retry says why the main thread pauses before it sends a request again.
	retry string
	// waits has what each open question asks, by its id. Ids ascend.
	waits map[string]string
}

// unanswered is the ending while the model owes a reply. OpenCode reports an interrupt only if it cuts a request short.
var unanswered = session.Event{Outcome: session.Interrupted}

func (s *liveSession) decode(r *reader, line host.Fields, m *host.Message) {
	switch kind := line.Text("type"); kind {
	case "prompt":
		typed, message := "", line.Object("message")
		for _, part := range line.Objects("parts") {
			typed = cmp.Or(typed, typedText(part))
		}
		if typed != "" {
			// A prompt with the id of the running turn joins that turn.
			if m.Subagent == "" && s.turnID == "" {
				s.turnID = message.Text("id")
			}
			r.prompt(s.turnID, typed, message, 0, false)
		}
	case "message.part.updated":
		r.part(line.Object("part").Text("id"), line.Object("part"))
		m.GraphAnswered = len(m.Events) == 2 && m.Events[0].Lookup == session.GraphQuery && m.Events[1].Outcome == session.Done
	case "message.updated":
		r.reply(line.Object("message"))
	case "permission.asked":
		s.waits[line.Text("request")] = "allow " + line.Text("permission") + ": " + line.Text("patterns")
		s.reportWait(r)
	case "question.asked":
		s.waits[line.Text("request")] = cmp.Or(line.Text("question"), "input needed")
		s.reportWait(r)
	case "answered":
		delete(s.waits, line.Text("request"))
		s.reportWait(r)
	}
	if m.Subagent == "" {
		s.followTurn(r, line, m)
	}
}

// reportWait tells of the oldest open question, also a subagent's, which is the one on the screen.
// With none, it tells of any retry.
func (s *liveSession) reportWait(r *reader) {
	e, main := session.Event{Kind: session.PhaseReported, Phase: session.Active, Text: s.retry}, r.origin
	if len(s.waits) > 0 {
		e.Phase, e.Text = session.Waiting, s.waits[slices.Min(slices.Collect(maps.Keys(s.waits)))]
	}
	main.Agent = ""
	r.sink(host.WithOrigin(e, main))
}

// followTurn reads what a line of the main thread says of the turn.
func (s *liveSession) followTurn(r *reader, line host.Fields, m *host.Message) {
	switch message := line.Object("message"); line.Text("type") {
	case "prompt":
		s.busy, s.model, s.window = s.busy || len(m.Events) > 0, message.Object("model").Text("modelID"), 0
		m.Trigger, m.Delivery = host.Prompt, &host.Delivery{Note: line.Text("note")}
		if len(m.Events) > 0 {
			s.ending = unanswered
		}
	case "request":
		// The request for a title may go to another model.
		if window := line.Count("window"); line.Text("model") == s.model && window != s.window {
			s.window = window
			r.emit(session.Event{Kind: session.ModelChosen, Model: s.model, Window: window})
			if line.Get("card").Bool() {
				m.Delivery = &host.Delivery{Card: true}
			}
		}
	case "message.updated":
		// OpenCode goes on after some errors, such as a full context. A turn that stops at a call was refused it.
		if failure := message.Object("error"); !failure.Empty() || message.Text("finish") != "" {
			if s.ending = ending(failure); failure.Empty() && message.Is("finish", "tool-calls") {
				s.ending.Outcome = session.Interrupted
			}
		}
	case "session.error":
		s.ending = ending(line.Object("error"))
	case "session.status":
		// Each status may repeat.
		switch idle := line.Is("status", "idle"); {
		case idle && s.busy:
			m.Trigger = host.TurnEnd
			r.emit(session.Event{Kind: session.TurnEnded, Outcome: cmp.Or(s.ending.Outcome, session.Done), Text: s.ending.Text})
			s.busy, s.turnID, s.ending = false, "", session.Event{}
			clear(s.waits)
		case idle:
			s.ending = session.Event{}
		case !s.busy:
			s.busy, s.ending = true, session.Event{}
			r.emit(session.Event{Kind: session.TurnStarted})
		}
		retry := ""
		if line.Is("status", "retry") {
			s.ending, retry = unanswered, "retrying: "+host.APIError("", line.Text("message"))
		}
		changed := retry != s.retry
		if s.retry = retry; changed && s.busy {
			s.reportWait(r)
		}
	}
}
