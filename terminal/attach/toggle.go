package attach

import (
	"context"
	"errors"
	"os"
	"syscall"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal"
)

// Toggle closes the pane of the window that holds from, or opens one if there is none.
func Toggle(ctx context.Context, from registry.PaneID) error {
	window := terminal.Layout{{ID: from}}
	if terminal.HasLayout(from) {
		layout, err := terminal.ReadLayout(ctx, from)
		if err != nil {
			return err
		}
		window = layout.Around(from)
	}
	if hidden, err := hide(ctx, window); hidden || err != nil {
		return err
	}
	for _, tile := range window {
		slot := Slot(tile.ID.Key())
		if rec, err := slot.Handoff(); err == nil && !occupant(rec).Gone() {
			return slot.reopen(ctx, rec)
		}
	}
	if !terminal.HasLayout(from) {
		return errors.New("no agent runs in this pane, and " + from.Kind + " does not tell of the others")
	}
	return errors.New("no agent runs in this window")
}

// hide ends the panes that serve a window. It waits for them, so that a second toggle finds them gone.
func hide(ctx context.Context, window terminal.Layout) (hidden bool, err error) {
	panes := map[proc.ID]bool{}
	for _, tile := range window {
		slot := Slot(tile.ID.Key())
		if pane, _ := store.Load[proc.ID](slot.panePath()); pane.Alive() {
			panes[pane], err = true, errors.Join(err, slot.StayClosed())
		}
	}
	if len(panes) == 0 {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	err = errors.Join(err, terminal.CloseBehindZoom(ctx, window))
	for pane := range panes {
		_ = pane.Signal(syscall.SIGTERM) // It may have gone already.
		err = errors.Join(err, pane.Wait(ctx))
	}
	return true, err
}

// reopen opens the pane with the agent's settings, which a shell or a key binding may lack, and waits for it.
func (s Slot) reopen(ctx context.Context, rec registry.Record) error {
	if getenv := occupant(rec).Getenv(); getenv("PATH") != "" {
		for _, name := range paneEnvNames() {
			if name == "PATH" {
				continue // Ours is known to lead to the terminal's own program.
			}
			if err := os.Setenv(name, getenv(name)); err != nil {
				return err
			}
		}
	}
	_ = os.Remove(s.closedPath())
	if err := s.Open(ctx); err != nil {
		return err
	}
	return s.awaitPane(ctx)
}
