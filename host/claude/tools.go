package claude

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/session"
)

// call is one use of a tool, as a hook or the transcript tells it.
type call struct {
	id, name string
	input    host.Fields
	// These are known only in a transcript, where about outlasts the input.
	at    time.Time
	about string
}

func (c call) started() session.Event {
	return session.Event{Kind: session.ToolStarted, ID: c.id, Name: c.name, Text: c.subject(), Lookup: host.LookupKind(c.name, c.input.Get("command").Str)}
}

func (c call) ended(outcome session.Outcome) session.Event {
	e := c.started()
	e.Kind, e.Outcome = session.ToolEnded, outcome
	return e
}

// subject is the one input that says what the call is about.
func (c call) subject() string {
	for _, name := range []string{
		"command", "file_path", "notebook_path", "pattern", "url", "query", "target", "skill", "subject", "description", "path",
	} {
		if text := c.input.Text(name); text != "" {
			return text
		}
	}
	return c.input.Get("questions").Get("0.question").Str
}

func (c call) asks() session.Event {
	e := session.Event{Kind: session.WaitStarted, Name: c.name}
	switch c.name {
	case "AskUserQuestion":
		e.Text = "question: " + c.subject()
	case "ExitPlanMode":
		e.Text = "plan to approve"
	default:
		e.Text = strings.TrimSpace("permission: " + c.name + " " + c.subject())
	}
	return e
}

// succeeded emits the call's end, and what its result changed.
func (c call) succeeded(result []byte, emit func(session.Event)) {
	end := c.ended(session.Done)
	switch c.name {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		end.Edit = edit(host.FieldsOf(result), cmp.Or(end.Text, c.about))
	case "Agent", "Task":
		c.launched(host.FieldsOf(result), emit)
	case "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList":
		if plan := c.plan(gjson.ParseBytes(result)); plan.ReplacesTodos || plan.Todos != nil {
			emit(plan)
		}
	}
	emit(end)
}

func edit(result host.Fields, path string) *session.File {
	file := session.File{Path: cmp.Or(result.Text("filePath"), path)}
	if file.Path == "" {
		return nil
	}
	// A new file has no patch.
	if result.Text("type") == "create" {
		for range strings.Lines(result.Text("content")) {
			file.Added++
		}
	}
	for _, hunk := range result.Get("structuredPatch").Array() {
		for _, line := range hunk.Get("lines").Array() {
			file.Count(line.Str)
		}
	}
	return &file
}

// launched tells of a subagent. The result of a background one comes at once,
// and is not its end.
func (c call) launched(result host.Fields, emit func(session.Event)) {
	status := result.Text("status")
	agent := session.Event{
		Kind:       session.AgentDescribed,
		At:         c.at,
		ID:         cmp.Or(result.Text("agentId"), c.id),
		Name:       cmp.Or(result.Text("agentType"), c.input.Get("subagent_type").Str),
		Text:       c.input.Get("description").Str,
		Model:      modelID(result.Text("resolvedModel")),
		Background: status == "async_launched" || status != "completed" && c.input.Get("run_in_background").Bool(),
	}
	emit(agent)
	if !agent.Background {
		emit(session.Event{Kind: session.AgentEnded, ID: agent.ID, Outcome: session.Done})
	}
}

func (c call) plan(result gjson.Result) session.Event {
	plan := session.Event{Kind: session.TodosUpdated}
	add := func(id string, text, status gjson.Result) {
		plan.Todos = append(plan.Todos, session.Todo{ID: id, Text: text.Str, Status: session.TodoStatus(status.Str)})
	}
	switch c.name {
	case "TodoWrite":
		plan.ReplacesTodos = true
		for i, todo := range c.input.Get("todos").Array() {
			add(strconv.Itoa(i+1), todo.Get("content"), todo.Get("status"))
		}
	case "TaskCreate":
		if id := result.Get("task.id"); id.Exists() {
			add(id.String(), c.input.Get("subject"), gjson.Parse(`"pending"`))
		}
	case "TaskUpdate":
		// A refused update is still a successful call.
		if result.Get("success").Type != gjson.False {
			add(c.input.Get("taskId").String(), c.input.Get("subject"), c.input.Get("status"))
		}
	case "TaskList":
		plan.ReplacesTodos = result.Get("tasks").IsArray()
		for _, task := range result.Get("tasks").Array() {
			add(task.Get("id").String(), task.Get("subject"), task.Get("status"))
		}
	}
	return plan
}

// needsInput reports whether succeeded reads the input of a tool of this name.
func needsInput(name string) bool {
	return name == "Agent" || name == "TodoWrite" || strings.HasPrefix(name, "Task")
}

// graphAnswered looks inside the result, because cgc reports its errors as answers.
func (c call) graphAnswered(raw []byte) bool {
	if host.LookupKind(c.name, "") != session.GraphQuery {
		return false
	}
	result := gjson.ParseBytes(raw)
	return gjson.Get(cmp.Or(result.Get("0.text").Str, result.Str), "success").Bool()
}
