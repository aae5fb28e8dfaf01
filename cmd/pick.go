package cmd

import (
	"context"
	"errors"

	"agent-hud/feed"
	"agent-hud/history/index"
	"agent-hud/session"
	"agent-hud/workspace"
)

// pick selects the session with this id, start of an id, or name. If id is empty, it lets inWorkspace choose one in the current workspace.
func pick(ctx context.Context, id string, inWorkspace func(root string) feed.Picker) (feed.Picker, error) {
	if id == "" {
		root, err := workspace.Current()
		return inWorkspace(root), err
	}
	return feed.Find(id, func() ([]*index.Session, error) { return pastSessions(ctx) })
}

// pickNearest is pick, with the agent nearest to this process as the default. It reports whether that was one of several.
func pickNearest(ctx context.Context, id string) (picker feed.Picker, several bool, err error) {
	picker, err = pick(ctx, id, func(root string) (nearest feed.Picker) {
		nearest, several = feed.Nearest(ctx, root)
		return nearest
	})
	return picker, several, err
}

func readSummary(picker feed.Picker) (session.Summary, error) {
	summary, err := feed.Summary(picker)
	if err == nil && summary.ID == "" {
		err = errors.New("no agent has run in this directory lately; `agent-hud history` lists every session")
	}
	return summary, err
}
