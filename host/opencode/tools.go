package opencode

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/session"
)

// call reads a tool's part, whose id is unique where a provider's id for the call may not be.
func (r *reader) call(id, tool string, state host.Fields) {
	input, metadata, times := state.Object("input"), state.Object("metadata"), state.Object("time")
	if state.Is("status", "pending") || times.Empty() {
		return
	}
	name, began := r.toolName(tool), timeOf(times, "start")
	r.emit(session.Event{
		Kind: session.ToolStarted, At: began, ID: id, Name: name, Text: subject(input), Description: input.Text("description"),
		Lookup: host.LookupKind(name, input.Text("command")),
	})
	if child := metadata.Text("sessionId"); tool == "task" && child != "" {
		r.emit(session.Event{
			Kind: session.AgentDescribed, At: began, ID: child,
			Name: input.Text("subagent_type"), Text: input.Text("description"), Background: input.Get("background").Bool(),
		})
	}
	if state.Is("status", "running") {
		return
	}
	e := session.Event{Kind: session.ToolEnded, At: timeOf(times, "end"), ID: id, Name: name, Outcome: outcome(tool, state)}
	if e.Outcome == session.Done {
		e.Edits = edits(tool, input, metadata)
	}
	if r.emit(e); tool == "todowrite" && e.Outcome == session.Done {
		r.emit(session.Event{Kind: session.TodosUpdated, At: e.At, Todos: todos(input), ReplacesTodos: true})
	}
}

// toolName gives an MCP server's tool, SERVER_TOOL, the name that it has for every host.
func (r *reader) toolName(tool string) string {
	if !strings.Contains(tool, "_") {
		return tool
	}
	server := ""
	for _, s := range append([]host.Server{{Name: serverName}}, r.servers()...) {
		if name := host.ServerNameInTools(s.Name); strings.HasPrefix(tool, name+"_") && len(name) > len(server) {
			server = name
		}
	}
	if server == "" {
		return tool
	}
	return "mcp__" + server + "_" + tool[len(server):]
}

func subject(input host.Fields) string {
	for _, name := range []string{"command", "filePath", "pattern", "url", "query", "target", "name", "description"} {
		if text := input.Text(name); text != "" {
			return text
		}
	}
	return ""
}

// outcome tells a refusal and an interrupt from a failure, which OpenCode does only in words.
// A command that fails is "completed".
func outcome(tool string, state host.Fields) session.Outcome {
	metadata, failure := state.Object("metadata"), state.Text("error")
	exit := metadata.Get("exit")
	switch {
	case metadata.Get("interrupted").Bool(), failure == "Tool execution aborted",
		tool == "bash" && exit.Type != gjson.Number && strings.Contains(state.Text("output"), "User aborted the command"):
		return session.Interrupted
	case strings.HasPrefix(strings.TrimPrefix(failure, "Error: "), "The user "): // rejected, dismissed, has specified a rule
		return session.Denied
	case state.Is("status", "error"), tool == "bash" && exit.Exists() && exit.Raw != "0":
		return session.Failed
	}
	return session.Done
}

func edits(tool string, input, metadata host.Fields) (files []session.File) {
	counted := func(path string, diff host.Fields) session.File {
		return session.File{Path: path, Added: diff.Count("additions"), Removed: diff.Count("deletions")}
	}
	switch tool {
	case "edit":
		diff := metadata.Object("filediff")
		files = append(files, counted(cmp.Or(diff.Text("file"), input.Text("filePath")), diff))
	case "apply_patch":
		for _, diff := range metadata.Objects("files") {
			files = append(files, counted(cmp.Or(diff.Text("movePath"), diff.Text("filePath")), diff))
		}
	case "write":
		file := session.File{Path: input.Text("filePath")}
		// OpenCode keeps nothing of what a write replaces, so only a new file's lines can be counted.
		if !metadata.Get("exists").Bool() {
			for range strings.Lines(input.Text("content")) {
				file.Added++
			}
		}
		files = append(files, file)
	}
	return files
}

func todos(input host.Fields) (list []session.Todo) {
	for i, todo := range input.Objects("todos") {
		if !todo.Is("status", "cancelled") {
			list = append(list, session.Todo{ID: strconv.Itoa(i + 1), Text: todo.Text("content"), Status: session.TodoStatus(todo.Text("status"))})
		}
	}
	return list
}
