package feed

import (
	"context"
	"os"
	"slices"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/terminal"
)

// Nearest is Latest, except that among several live agents it prefers the one that runs this process, then the one
// in this pane, then one in this tmux window.
//
// It also reports whether there were several.
func Nearest(ctx context.Context, root string) (p Picker, several bool) {
	p = Latest(root)
	agents := slices.DeleteFunc(p.agents.liveSessions(), func(rec registry.Record) bool { return rec.Root != root })
	if len(agents) < 2 {
		return p, false
	}
	self, _ := proc.Self()
	ancestors, pane := self.Ancestors(), terminal.CurrentPane(os.Getenv)
	var window terminal.Layout
	if terminal.HasLayout(pane) {
		layout, _ := terminal.ReadLayout(ctx, pane) // With none, no agent is in the window.
		window = layout.Around(pane)
	}
	for _, isNear := range []func(registry.Record) bool{
		func(rec registry.Record) bool { return ancestors.Include(rec.Process) },
		func(rec registry.Record) bool { return rec.Attended && pane.Kind != "" && rec.Terminal == pane },
		func(rec registry.Record) bool {
			_, found := window.Find(rec.Terminal)
			return rec.Attended && found
		},
	} {
		if i := slices.IndexFunc(agents, isNear); i >= 0 {
			near := Session(agents[i])
			near.agents = p.agents
			return near, true
		}
	}
	return p, true
}
