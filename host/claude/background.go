package claude

import (
	"cmp"
	"strings"

	"agent-hud/host"
	"agent-hud/session"
)

// Claude Code calls all work in the background a task: a command, a subagent, a workflow or a teammate.

const notificationTag = "<task-notification>"

// taskNotification ends the task that a text tells of, if it is such a notice.
func taskNotification(text string, emit func(session.Event)) {
	if !strings.HasPrefix(text, notificationTag) {
		return
	}
	for notice := range strings.SplitSeq(text[len(notificationTag):], notificationTag) {
		if outcome := taskOutcome(between(notice, "status")); outcome != session.Running {
			endTask(between(notice, "task-id"), outcome, emit)
			// A subagent whose launch gave no id is known by its call.
			emit(session.Event{Kind: session.AgentEnded, ID: between(notice, "tool-use-id"), Outcome: outcome})
		}
	}
}

func taskOutcome(status string) session.Outcome {
	switch status {
	case "", "pending", "running":
		return session.Running
	case "completed":
		return session.Done
	case "killed", "stopped":
		return session.Interrupted
	default:
		return session.Failed
	}
}

// endTask leaves it to the reducer to know which kind of task has the id.
func endTask(id string, outcome session.Outcome, emit func(session.Event)) {
	emit(session.Event{Kind: session.AgentEnded, ID: id, Outcome: outcome})
	emit(session.Event{Kind: session.JobEnded, ID: id, Outcome: outcome})
}

// listTasks adds to the end of a turn the tasks that go on. It emits the commands among them,
// whose launch may have been in an earlier session.
func listTasks(stop host.Fields, end *session.Event, emit func(session.Event)) {
	if !stop.Get("background_tasks").IsArray() {
		return
	}
	ids := []string{}
	for _, task := range stop.Objects("background_tasks") {
		id := session.Label(task.Text("id"))
		switch ids = append(ids, id); task.Text("type") {
		case "shell":
			emit(session.Event{Kind: session.JobStarted, ID: id, Text: cmp.Or(task.Text("description"), task.Text("command"))})
		case "teammate", "workflow":
			end.UnlistedAgents = true
		}
	}
	end.RunningAgents = &ids
}
