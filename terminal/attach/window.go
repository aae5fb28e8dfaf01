package attach

import (
	"context"
	"errors"
	"slices"

	"agent-hud/terminal"
)

// followWindow brings the pane into line with the layout: which agents it serves, in what order, and where it is.
func (p *Pane) followWindow(ctx context.Context) error {
	layout, err := terminal.ReadLayout(ctx, p.id)
	own, found := layout.Find(p.id)
	if !found {
		return err
	}
	window := layout.Around(p.id)
	p.takeNewcomers(window)
	p.drop(func(a *agent) bool {
		_, open := layout.Find(a.rec.Terminal)
		return !open
	})
	p.orderByFocus(window)

	// An agent in another window has left only if it was the one that moved. If the user moved this pane, it stays.
	var here, left []*agent
	for _, a := range p.agents {
		switch tile, _ := layout.Find(a.rec.Terminal); {
		case tile.Window == own.Window:
			a.window, here = own.Window, append(here, a)
		case tile.Window != a.window:
			left = append(left, a)
		}
	}
	if len(here) == 0 && len(left) > 0 && !layout.Around(left[0].rec.Terminal).HasOurs() {
		here, left = left[:1], left[1:] // The pane goes with it.
	}
	if len(here) > 0 {
		if p.fitter.panes == 0 {
			p.fitter.start(own, len(window))
		}
		agent, _ := layout.Find(here[0].rec.Terminal)
		err = p.fitter.fit(ctx, layout, own, agent)
	}
	p.drop(func(a *agent) bool { return slices.Contains(left, a) })
	for _, a := range left {
		if !occupant(a.rec).Gone() {
			err = errors.Join(err, a.claim.slot.Open(ctx))
		}
	}
	return err
}

// takeNewcomers takes the slot of each live agent in the window. One that another pane holds stays with that pane.
func (p *Pane) takeNewcomers(window terminal.Layout) {
	for _, tile := range window {
		if slices.ContainsFunc(p.agents, func(a *agent) bool { return a.rec.Terminal == tile.ID }) {
			continue
		}
		slot := Slot(tile.ID.Key())
		if rec, err := slot.Handoff(); err == nil && !occupant(rec).Gone() {
			_ = p.take(slot)
		}
	}
}

// orderByFocus also counts the pane that had the focus before, which may have held it too briefly to be seen.
func (p *Pane) orderByFocus(window terminal.Layout) {
	rank := func(a *agent) int {
		switch tile, _ := window.Find(a.rec.Terminal); {
		case tile.Active:
			return 0
		case tile.Last:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(p.agents, func(a, b *agent) int { return rank(a) - rank(b) })
}
