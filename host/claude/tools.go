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

// call is one use of a tool, with what its end needs of its input.
type call struct {
	ID, Name string
	Subject  string // the one input that says what it is about
	Lookup   session.Lookup
	At       time.Time     // known only in a transcript
	Took     time.Duration // known only in a hook

	Path        string // of an edit
	Description string // of a command
	Task        string // the id of the one to stop
	AgentType   string // of a subagent
	Background  bool
	Todos       []session.Todo // as the input has them
}

func newCall(id, name string, input host.Fields) call {
	command := input.Text("command")
	c := call{ID: id, Name: name, Subject: command, Lookup: host.LookupKind(name, command)}
	if command == "" {
		c.Subject = subject(input)
	}
	switch name {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		c.Path = c.Subject
	case "Agent", "Task":
		c.AgentType, c.Background = input.Text("subagent_type"), input.Get("run_in_background").Bool()
	case "Bash", "PowerShell":
		c.Description = input.Text("description")
	case "TaskStop", "KillShell", "KillBash":
		c.Task, _, _ = strings.Cut(cmp.Or(input.Text("task_id"), input.Text("shell_id")), "@") // A teammate may be name@team.
	case "TodoWrite":
		for i, todo := range input.Objects("todos") {
			c.Todos = append(c.Todos, session.Todo{ID: strconv.Itoa(i + 1), Text: todo.Text("content"), Status: session.TodoStatus(todo.Text("status"))})
		}
	case "TaskUpdate":
		c.Todos = []session.Todo{{ID: input.Get("taskId").String(), Text: input.Text("subject"), Status: session.TodoStatus(input.Text("status"))}}
	}
	return c
}

// subject is for a call that has no command.
func subject(input host.Fields) string {
	for _, name := range []string{
		"file_path", "notebook_path", "pattern", "url", "query", "target", "skill", "subject", "description", "path",
	} {
		if text := input.Text(name); text != "" {
			return text
		}
	}
	return input.Get("questions").Get("0.question").Str
}

// sanitized is the call as a checkpoint may hold it.
func (c call) sanitized() call {
	e := session.Event{Text: c.Subject, Todos: c.Todos}.Masked()
	c.Subject, c.Todos, c.Description = e.Text, e.Todos, session.Preview(c.Description)
	return c
}

func (c call) started() session.Event {
	return session.Event{Kind: session.ToolStarted, ID: c.ID, Name: c.Name, Text: c.Subject, Description: c.Description, Lookup: c.Lookup}
}

func (c call) ended(outcome session.Outcome) session.Event {
	e := c.started()
	e.Kind, e.Outcome, e.Took, e.Description = session.ToolEnded, outcome, c.Took, ""
	return e
}

func (c call) waitStarted() session.Event {
	e := session.Event{Kind: session.WaitStarted, Name: c.Name}
	switch c.Name {
	case "AskUserQuestion":
		e.Text = cmp.Or(c.Subject, "a question")
	case "ExitPlanMode":
		e.Text = "plan to approve"
	default:
		e.Text = strings.TrimSuffix("allow "+c.Name+": "+c.Subject, ": ")
	}
	return e
}

// succeeded emits the call's end, and what its result changed.
func (c call) succeeded(result []byte, emit func(session.Event)) {
	end := c.ended(session.Done)
	switch c.Name {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		end.Edits = edits(host.FieldsOf(result), c.Path)
	case "Agent", "Task":
		c.agentLaunched(host.FieldsOf(result), emit)
	case "Bash", "PowerShell":
		// The person or a timeout can send a command to the background too, so its input does not tell.
		if id := host.FieldsOf(result).Text("backgroundTaskId"); id != "" {
			emit(session.Event{Kind: session.JobStarted, ID: id, Name: c.ID, Text: cmp.Or(c.Description, c.Subject)})
		}
	case "TaskStop", "KillShell", "KillBash":
		endTask(c.Task, session.Interrupted, emit)
	case "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList":
		if e := c.todosUpdated(gjson.ParseBytes(result)); e.ReplacesTodos || e.Todos != nil {
			emit(e)
		}
	}
	emit(end)
}

func edits(result host.Fields, path string) []session.File {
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
	for _, hunk := range result.Objects("structuredPatch") {
		for line := range hunk.Texts("lines") {
			file.Count(line)
		}
	}
	return []session.File{file}
}

// agentLaunched describes a subagent. The result of a background one comes at once,
// and is not its end.
func (c call) agentLaunched(result host.Fields, emit func(session.Event)) {
	status := result.Text("status")
	if status == "teammate_spawned" {
		// One in a pane of its own is a session of its own. Its hooks give the type, and tell when it works.
		if result.Is("tmux_pane_id", "in-process") {
			emit(session.Event{Kind: session.AgentDescribed, At: c.At, ID: result.Text("agentId"), Text: c.Subject})
		}
		return
	}
	agent := session.Event{
		Kind:       session.AgentDescribed,
		At:         c.At,
		ID:         cmp.Or(result.Text("agentId"), c.ID),
		Name:       cmp.Or(result.Text("agentType"), c.AgentType),
		Text:       c.Subject,
		Model:      modelID(result.Text("resolvedModel")),
		Background: status == "async_launched" || status != "completed" && c.Background,
	}
	emit(agent)
	if !agent.Background {
		emit(session.Event{Kind: session.AgentEnded, ID: agent.ID, Outcome: session.Done})
	}
}

func (c call) todosUpdated(result gjson.Result) session.Event {
	e := session.Event{Kind: session.TodosUpdated}
	switch c.Name {
	case "TodoWrite":
		e.ReplacesTodos, e.Todos = true, c.Todos
	case "TaskCreate":
		if id := result.Get("task.id"); id.Exists() {
			e.Todos = []session.Todo{{ID: id.String(), Text: c.Subject, Status: session.TodoPending}}
		}
	case "TaskUpdate":
		// A refused update is still a successful call.
		if result.Get("success").Type != gjson.False {
			e.Todos = c.Todos
		}
	case "TaskList":
		e.ReplacesTodos = result.Get("tasks").IsArray()
		for _, task := range result.Get("tasks").Array() {
			e.Todos = append(e.Todos, session.Todo{ID: task.Get("id").String(), Text: task.Get("subject").Str, Status: session.TodoStatus(task.Get("status").Str)})
		}
	}
	return e
}

// graphAnswered looks inside the result, because cgc reports its errors as answers.
func (c call) graphAnswered(raw []byte) bool {
	if host.LookupKind(c.Name, "") != session.GraphQuery {
		return false
	}
	result := gjson.ParseBytes(raw)
	return gjson.Get(cmp.Or(result.Get("0.text").Str, result.Str), "success").Bool()
}
