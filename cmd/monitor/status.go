package monitor

import (
	"context"

	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/terminal"
)

// statusBars keeps the line up to date in each tmux server that an agent has run in.
type statusBars struct {
	shown map[terminal.Tmux]terminal.StatusLine
}

func (b *statusBars) see(ctx context.Context, sessions []session.Summary) {
	servers := map[terminal.Tmux]bool{}
	for server := range b.shown {
		servers[server] = true
	}
	for _, s := range sessions {
		rec, _ := registry.Load(s.ID)
		if server, ok := terminal.TmuxOf(rec.Terminal); ok {
			servers[server] = true
		}
	}
	line := terminal.FitLine(func(cells int) string { return lineWithin(sessions, cells) })
	shown := map[terminal.Tmux]terminal.StatusLine{}
	for server := range servers {
		// A server that does not answer is forgotten, unless an agent is still listed there.
		if last, known := b.shown[server]; known && last == line || server.SetLine(ctx, line) == nil {
			shown[server] = line
		}
	}
	b.shown = shown
}
