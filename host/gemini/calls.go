package gemini

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

const (
	shellTool = "run_shell_command"
	agentTool = "invoke_agent"
	// scheduled is a call's status until it and those made with it have ended.
	scheduled = "scheduled"
)

// call is an entry of a reply's toolCalls.
type call struct {
	host.Fields
	args host.Fields
	// name has the form mcp__server__tool for a server's tool.
	name string
}

func callOf(f host.Fields) call {
	c := call{f, f.Object("args"), f.Text("name")}
	if rest, isMCP := strings.CutPrefix(c.name, "mcp_"); isMCP {
		// A server's name may have an underscore too, which only the name that is shown sets apart.
		tool, server, shown := strings.Cut(strings.TrimSuffix(f.Text("displayName"), " MCP Server)"), " (")
		if !shown {
			server, tool, _ = strings.Cut(rest, "_")
		}
		c.name = "mcp__" + host.ServerNameInTools(server) + "__" + tool
	}
	return c
}

// subject is what the call works on.
func (c call) subject() string {
	for _, name := range []string{"command", "pattern", "file_path", "dir_path", "query", "target", "prompt", "name", "title"} {
		if text := c.args.Text(name); text != "" {
			return text
		}
	}
	return c.args.Get("questions").Get("0.question").Str
}

// matches reports whether the call is about this command, file or server's tool.
func (c call) matches(what string) bool {
	subject := c.subject()
	return what != "" && (subject == what || strings.HasSuffix(subject, "/"+what) || strings.HasSuffix(c.name, "__"+what))
}

func (c call) lookup() session.Lookup {
	if c.name == "grep_search" || c.name == "search_file_content" {
		return session.TextSearch
	}
	return host.LookupKind(c.name, c.args.Text("command"))
}

// response returns the call's output or its error, as the model was told it.
func (c call) response(part string) string {
	for _, result := range c.Objects("result") {
		if response := result.Object("functionResponse"); !response.Empty() && (response.Raw("id") == nil || response.Text("id") == c.Text("id")) {
			return response.Object("response").Text(part)
		}
	}
	return ""
}

func (c call) outcome() session.Outcome {
	switch c.Text("status") {
	case "success":
		if c.name == shellTool && exitedNonZero(c.response("output")) {
			return session.Failed
		}
		return session.Done
	case "error":
		if strings.Contains(c.response("error"), "denied by policy") {
			return session.Denied
		}
		return session.Failed
	case "cancelled":
		if strings.Contains(c.response("error"), "User denied") {
			return session.Denied
		}
		return session.Interrupted
	}
	return session.Running
}

// exitedNonZero reads the lines that follow a command's own output, since its status is success however it ended.
func exitedNonZero(output string) bool {
	output = strings.TrimSuffix(output, "\n</untrusted_context>")
	for {
		at := strings.LastIndexByte(output, '\n')
		switch label, value, _ := strings.Cut(output[at+1:], ": "); {
		case at < 0:
			return false
		case label == "Exit Code", label == "Signal":
			if code, _ := strconv.Atoi(value); code != 0 {
				return true
			}
		case label != "Process Group PGID" && label != "Background PIDs":
			return false
		}
		output = output[:at]
	}
}

func (c call) edits() []session.File {
	shown := c.Object("resultDisplay")
	stat := shown.Object("diffStat")
	if stat.Empty() {
		return nil
	}
	return []session.File{{
		Path:  cmp.Or(shown.Text("filePath"), c.args.Text("file_path")),
		Added: stat.Count("model_added_lines"), Removed: stat.Count("model_removed_lines"),
	}}
}

// todos returns the whole plan, if the call shows one.
func (c call) todos() (todos []session.Todo, ok bool) {
	shown := c.Object("resultDisplay")
	for i, item := range shown.Objects("todos") {
		todo := session.Todo{ID: strconv.Itoa(i + 1), Text: item.Text("description"), Status: session.TodoPending}
		switch status := session.TodoStatus(item.Text("status")); status {
		case session.TodoInProgress, session.TodoCompleted:
			todo.Status = status
		case "cancelled":
			todo.Status = session.TodoDeleted
		}
		todos = append(todos, todo)
	}
	return todos, shown.Raw("todos") != nil
}

func (r reader) call(c call) {
	// A call follows the words of its reply. A subagent's ids are unique only in that subagent.
	id, started, outcome := r.agent+c.Text("id"), r.At.Add(time.Microsecond), c.outcome()
	r.emit(session.Event{Kind: session.ToolStarted, At: started, ID: id, Name: c.name, Text: c.subject(), Description: c.args.Text("description"), Lookup: c.lookup()})
	task := host.Hash([]byte(strings.TrimSpace(c.args.Text("prompt"))))
	if outcome == session.Running {
		if r.agent == "" {
			r.Growth.Add(id, c.name, c.subject(), len(c.Raw("args")))
		}
		if c.name == agentTool {
			r.AgentTypes[task] = session.Label(c.args.Text("agent_name"))
		}
		return
	}
	ended, _ := c.Time("timestamp")
	if ended.Before(started) {
		ended = started
	}
	end := session.Event{Kind: session.ToolEnded, At: ended, ID: id, Name: c.name, Outcome: outcome}
	if outcome == session.Done {
		end.Edits = c.edits()
	}
	r.emit(end)
	if todos, ok := c.todos(); ok {
		r.emit(session.Event{Kind: session.TodosUpdated, At: ended, Todos: todos, ReplacesTodos: true})
	}
	if agent := c.Text("agentId"); agent != "" {
		if reason := c.Object("resultDisplay").Text("terminateReason"); outcome == session.Done && reason != "" && reason != "GOAL" {
			outcome = session.Failed
		}
		r.emit(session.Event{Kind: session.AgentDescribed, At: started, ID: agent, Name: cmp.Or(c.args.Text("agent_name"), c.name)})
		r.emit(session.Event{Kind: session.AgentEnded, At: ended, ID: agent, Outcome: outcome})
	}
}
