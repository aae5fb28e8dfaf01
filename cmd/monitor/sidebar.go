package monitor

import (
	"context"
	"sync"
	"time"

	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/terminal"
	"agent-hud/theme"
)

// sidebarTTL is how long figures outlast a monitor that was killed.
const sidebarTTL = 10 * time.Minute

// sidebars gives each agent's context and cost to the terminal's sidebar, where it has one.
type sidebars struct {
	mu    sync.Mutex
	shown map[registry.PaneID]figures
	renew *time.Timer
}

// figures are empty where they are not known.
type figures struct{ context, cost string }

func (b *sidebars) see(ctx context.Context, sessions []session.Summary) {
	now := map[registry.PaneID]figures{}
	for _, s := range sessions {
		if rec, _ := registry.Load(s.ID); terminal.HasSidebar(rec.Terminal) && rec.Attended && s.Phase != session.Ended {
			now[rec.Terminal] = figures{format.Percent(s.Context, theme.Glyphs{}), format.Cost(s.Cost, theme.Glyphs{})}
		}
	}
	b.show(ctx, now)
}

// show sends only what has changed. A failure is left to the next change or renewal.
func (b *sidebars) show(ctx context.Context, now map[registry.PaneID]figures) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for pane, f := range now {
		if f != b.shown[pane] {
			store.Log("sidebar", f.send(ctx, pane))
		}
	}
	for pane := range b.shown {
		if _, listed := now[pane]; !listed {
			_ = figures{}.send(ctx, pane) // The pane has often closed.
		}
	}
	if b.shown = now; b.renew == nil && len(now) > 0 {
		b.renew = time.AfterFunc(sidebarTTL/2, func() { b.resend(ctx) })
	}
}

// resend keeps the figures of a resting agent from expiring.
func (b *sidebars) resend(ctx context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for pane, f := range b.shown {
		_ = f.send(ctx, pane)
	}
	b.renew.Reset(sidebarTTL / 2)
}

func (f figures) send(ctx context.Context, pane registry.PaneID) error {
	return terminal.SetSidebar(ctx, pane, map[string]string{"ctx": f.context, "cost": f.cost}, sidebarTTL)
}
