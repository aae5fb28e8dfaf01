package attach

import (
	"context"

	"agent-hud/internal/config"
	"agent-hud/terminal"
)

const (
	minWidth = 28
	// In a window narrower than stripBelow the pane is a strip of stripRows.
	stripBelow = 100
	stripRows  = 4
)

// fitter keeps the pane's size and shape through changes to its window. It acts only on a change that was not aimed
// at the pane, so whatever the user does to the pane stands.
type fitter struct {
	// want is the configured side, and the width as configured or last dragged.
	want config.Pane
	rows int
	// anchor is the agent's pane that ours was split from.
	anchor terminal.Tile
	// last is our pane, and panes the number in its window, when they were last in order.
	last  terminal.Tile
	panes int
}

// widthWithin leaves the agent the larger part of the columns that the two share.
func widthWithin(width, columns int) int { return min(width, max(minWidth, columns*2/5)) }

func isNarrow(t terminal.Tile) bool { return t.WindowWidth < stripBelow }

// split is the pane's shape in the agent's window, where the two share this many columns.
func (f *fitter) split(agent terminal.Tile, columns int) terminal.Split {
	if isNarrow(agent) {
		return terminal.Split{Rows: min(f.rows, max(stripRows, agent.WindowHeight*2/5))}
	}
	return terminal.Split{Left: f.want.Side == "left", Width: widthWithin(f.want.Width, columns)}
}

// start takes the shape that the pane was opened in. The window may have been resized since, so the first fit sets
// the size again.
func (f *fitter) start(own terminal.Tile, panes int) {
	f.last, f.panes = own, panes
	f.last.WindowHeight = 0
	if !own.Zoomed && isNarrow(own) && own.Width < own.WindowWidth && own.Height == own.WindowHeight {
		f.anchor = terminal.Tile{} // It was opened at the side, and must move.
	}
}

// fit answers whatever has changed since the last call. The agent is the one to move to, should a move be needed.
func (f *fitter) fit(ctx context.Context, layout terminal.Layout, own, agent terminal.Tile) error {
	if own.Zoomed || agent.Zoomed {
		return nil // The end of the zoom is a change too.
	}
	window := layout.Around(own.ID)
	anchor, anchored := window.Find(f.anchor.ID)
	var err error
	switch {
	case !anchored || f.tookAnchorsPlace(own) || isNarrow(own) != isNarrow(f.last):
		f.anchor = agent
		columns := agent.Width
		if own.Window == agent.Window && own.Height == agent.Height {
			columns += own.Width + 1
		}
		err = terminal.Move(ctx, own, agent, f.split(agent, columns))
	case own.WindowWidth != f.last.WindowWidth || own.WindowHeight != f.last.WindowHeight || len(window) < f.panes:
		err = terminal.Resize(ctx, own.ID, f.split(anchor, min(own.WindowWidth, anchor.Width+1+own.Width)))
	default:
		if len(window) == f.panes && own.Window == f.last.Window {
			f.noteDrag(own)
		}
		f.last, f.anchor, f.panes = own, anchor, len(window)
		return nil
	}
	if err != nil {
		return err
	}
	if layout, err = terminal.ReadLayout(ctx, own.ID); err != nil {
		return err
	}
	if now, _ := layout.Find(own.ID); !now.Zoomed {
		// The window's size is the one that was fitted to, so that a resize since then is still seen.
		now.WindowWidth, now.WindowHeight = agent.WindowWidth, agent.WindowHeight
		f.last, f.panes = now, len(layout.Around(own.ID))
		f.anchor, _ = layout.Find(f.anchor.ID)
	}
	return nil
}

// tookAnchorsPlace reports that our pane has grown by just the agent's room, as when that moves within the window.
func (f *fitter) tookAnchorsPlace(own terminal.Tile) bool {
	if f.anchor.Width == 0 || own.WindowWidth != f.last.WindowWidth || own.WindowHeight != f.last.WindowHeight {
		return false
	}
	if isNarrow(own) {
		return own.Width == f.last.Width && own.Height == f.last.Height+1+f.anchor.Height
	}
	return own.Height == f.last.Height && own.Width == f.last.Width+1+f.anchor.Width
}

func (f *fitter) noteDrag(own terminal.Tile) {
	switch {
	case isNarrow(own) && own.Height != f.last.Height:
		f.rows = own.Height
	case !isNarrow(own) && own.Width != f.last.Width:
		f.want.Width = own.Width
	}
}
