package session

import (
	"cmp"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// TodoLimit caps the todos of one event.
const TodoLimit = 200

// todoList is the agent's plan, sent whole or an item at a time.
type todoList struct {
	Items    map[string]todoItem
	Replaced time.Time
}

type todoItem struct {
	Text   latest[string]
	Status latest[TodoStatus]
}

func (l *todoList) apply(e Event) {
	if e.Kind != TodosUpdated {
		return
	}
	if e.ReplacesTodos {
		// A subagent's own list is not the session's plan.
		if e.Agent != "" {
			return
		}
		l.Replaced = value.Later(l.Replaced, e.At)
	}
	for _, todo := range e.Todos {
		item := l.Items[todo.ID]
		if todo.Text != "" {
			item.Text.set(e.At, todo.Text)
		}
		if todo.Status != "" {
			item.Status.set(e.At, todo.Status)
		}
		put(&l.Items, todo.ID, item)
	}
}

func (l *todoList) summary() []Todo {
	todos := []Todo{}
	for id, item := range l.Items {
		dropped := value.Later(item.Text.At, item.Status.At).Before(l.Replaced) || item.Status.Value == TodoDeleted
		if !dropped && item.Text.Value != "" {
			todos = append(todos, Todo{id, item.Text.Value, cmp.Or(item.Status.Value, TodoPending)})
		}
	}
	// Ids are counters, so the shorter is the smaller.
	slices.SortFunc(todos, func(a, b Todo) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
	return todos
}
