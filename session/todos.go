package session

import (
	"cmp"
	"slices"
	"time"
)

// todoLimit caps the todos of one event.
const todoLimit = 200

// todoList is the agent's plan, sent whole or an item at a time.
type todoList struct {
	items    map[string]todoItem
	replaced time.Time
}

type todoItem struct {
	text   latest[string]
	status latest[TodoStatus]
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
		l.replaced = later(l.replaced, e.At)
	}
	for _, todo := range e.Todos {
		item := l.items[todo.ID]
		if todo.Text != "" {
			item.text.set(e.At, todo.Text)
		}
		if todo.Status != "" {
			item.status.set(e.At, todo.Status)
		}
		put(&l.items, todo.ID, item)
	}
}

func (l *todoList) summary() []Todo {
	todos := []Todo{}
	for id, item := range l.items {
		dropped := later(item.text.at, item.status.at).Before(l.replaced) || item.status.value == TodoDeleted
		if !dropped && item.text.value != "" {
			todos = append(todos, Todo{id, item.text.value, cmp.Or(item.status.value, TodoPending)})
		}
	}
	// Ids are counters, so the shorter is the smaller.
	slices.SortFunc(todos, func(a, b Todo) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
	return todos
}
