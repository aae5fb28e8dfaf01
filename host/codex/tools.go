package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

// These are the names that hooks give the tools.
const (
	shellTool = "Bash"
	patchTool = "apply_patch"
	planTool  = "update_plan"
	askTool   = "request_user_input"
	spawnTool = "spawn_agent"
	// teamPrefix starts the names of the tools for subagents.
	teamPrefix = "collaboration"
)

// heldUp is more than Codex needs to start a call that needs no permission.
const heldUp = 500 * time.Millisecond

// patchRefused is in the output of a patch that does not apply.
const patchRefused = "apply_patch verification failed: "

// call describes the call that a hook is about.
func (p *payload) call(kind session.Kind) session.Event {
	name, input := strings.TrimPrefix(p.Text("tool_name"), teamPrefix), p.Object("tool_input")
	e := session.Event{Kind: kind, ID: p.Text("tool_use_id"), Name: name, Text: subjectOf(input)}
	if name == patchTool {
		e.Text = firstPatchedFile(e.Text)
	} else {
		e.Lookup = host.LookupKind(name, input.Text("command"))
	}
	return e
}

func subjectOf(input host.Fields) string {
	return cmp.Or(input.Text("command"), input.Text("task_name"), input.Text("target"), input.Text("query"), input.Text("path"))
}

func firstPatchedFile(patch string) string {
	_, rest, _ := strings.Cut(patch, " File: ")
	path, _, _ := strings.Cut(rest, "\n")
	return path
}

func (p *payload) toolStarted() {
	call := p.call(session.ToolStarted)
	// A patch that does not apply gets no end under this id, and would seem to run on.
	if call.Name != patchTool {
		p.Emit(call)
	}
	if questions := p.Object("tool_input").Objects("questions"); call.Name == askTool && len(questions) > 0 {
		p.Emit(session.Event{Kind: session.WaitStarted, Name: call.Name, Text: questions[0].Text("question")})
	}
}

// toolEnded cannot tell that a command failed. The rollout does, and overrules it.
func (p *payload) toolEnded() {
	call := p.call(session.ToolEnded)
	call.Outcome = session.Done
	if result := p.Object("tool_response"); result.Get("isError").Bool() {
		call.Outcome = session.Failed
	} else {
		p.GraphAnswered = call.Lookup == session.GraphQuery && !result.Empty()
	}
	if p.Emit(call); call.Name == planTool && p.Subagent == "" {
		plan := session.Event{Kind: session.TodosUpdated, ReplacesTodos: true}
		for i, step := range p.Object("tool_input").Objects("plan") {
			plan.Todos = append(plan.Todos, session.Todo{ID: strconv.Itoa(i + 1), Text: step.Text("step"), Status: session.TodoStatus(step.Text("status"))})
		}
		p.Emit(plan)
	}
}

// toolItem reads a rollout's record of a finished call, and passes over any other item.
func (r *reader) toolItem(item host.Fields, began time.Time) {
	start, end := session.Event{Kind: session.ToolStarted, At: began, ID: item.Text("id")}, session.Event{Kind: session.ToolEnded, Outcome: session.Done}
	switch item.Text("status") {
	case "failed":
		end.Outcome = session.Failed
	case "declined":
		end.Outcome = session.Denied
	}
	var output []byte
	switch item.Text("type") {
	case "CommandExecution":
		if item.Is("source", "user_shell") {
			return // The person ran it.
		}
		start.Name, output = shellTool, item.Raw("aggregated_output")
		for word := range item.Texts("command") {
			start.Text = word // The last is the script that the shell was given.
		}
		start.Lookup = host.LookupKind(shellTool, start.Text)
	case "FileChange":
		start.Name = patchTool
		if edits := editsOf(item); len(edits) > 0 {
			if start.Text = edits[0].Path; end.Outcome == session.Done {
				end.Edits = edits
			}
		}
	case "McpToolCall":
		start.Name, output = "mcp__"+nameInTools(item.Text("server"))+"__"+nameInTools(item.Text("tool")), item.Raw("result")
		start.Text, start.Lookup = subjectOf(item.Object("arguments")), host.LookupKind(start.Name, "")
		if end.Outcome == session.Done {
			r.emit(session.Event{Kind: session.ServerSeen, Name: item.Text("server"), Outcome: session.Done})
		}
	default:
		return
	}
	end.ID, end.Name = start.ID, start.Name
	// Codex's figure lacks a command's first 150 ms, so it is used only for a call that was held up.
	duration := item.Object("duration")
	if took := time.Duration(duration.Get("secs").Int())*time.Second + time.Duration(duration.Get("nanos").Int()); r.at.Sub(began)-took > heldUp {
		end.Took = took
	}
	r.emit(start)
	r.emit(end)
	r.Growth.Add(start.ID, start.Name, start.Text, len(start.Text)+len(output))
}

func nameInTools(name string) string {
	return strings.ReplaceAll(host.ServerNameInTools(name), "-", "_")
}

func editsOf(item host.Fields) (edits []session.File) {
	for path, change := range item.Get("changes").ForEach {
		file := session.File{Path: cmp.Or(change.Get("move_path").Str, path.Str)}
		for line := range strings.Lines(change.Get("unified_diff").Str) {
			file.Count(line)
		}
		for range strings.Lines(change.Get("content").Str) {
			if change.Get("type").Str == "delete" {
				file.Removed++
			} else {
				file.Added++
			}
		}
		edits = append(edits, file)
	}
	slices.SortFunc(edits, func(a, b session.File) int { return strings.Compare(a.Path, b.Path) })
	return edits
}

// refusedPatch finds a patch that did not apply, which leaves no item. Only the tool's output tells of it.
func (r *reader) refusedPatch(result host.Fields) {
	if !bytes.Contains(result.Raw("output"), []byte(patchRefused)) {
		return
	}
	texts := []string{result.Text("output")}
	for _, part := range result.Objects("output") {
		texts = append(texts, strings.TrimPrefix(part.Text("text"), "Script error:\n"))
	}
	for _, text := range texts {
		if cause, refused := strings.CutPrefix(text, patchRefused); refused {
			r.emit(session.Event{Kind: session.ToolEnded, ID: result.Text("call_id"), Name: patchTool, Text: cause, Outcome: session.Failed})
		}
	}
}
