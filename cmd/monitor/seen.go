package monitor

import (
	"context"
	"time"

	"agent-hud/internal/binary"
	"agent-hud/internal/registry"
	"agent-hud/internal/shell"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal"
)

// SeenCommand is the hidden command that calls MarkIfFocused, for tmux's hooks.
const SeenCommand = "seen"

// MarkIfFocused marks a session as seen if its agent's pane has the focus.
func MarkIfFocused(ctx context.Context, id string) error {
	asked := time.Now()
	if rec, err := registry.Load(id); err != nil || !rec.Attended || !terminal.HasFocus(ctx, rec.Terminal) {
		return nil //nolint:nilerr // The session is gone, or no one is at it.
	}
	return registry.MarkSeen(id, asked)
}

// seenMarker watches the focus of each pane whose agent has ended a turn unseen.
type seenMarker struct {
	watched map[unseenTurn]func() // ends the watch
}

type unseenTurn struct {
	session string
	ended   int64
	pane    registry.PaneID
}

func (m *seenMarker) see(ctx context.Context, sessions []session.Summary) {
	unseen := map[unseenTurn]func(){}
	for _, s := range sessions {
		if s.Attention == "" || s.Attention == session.AttentionWaiting {
			continue
		}
		if rec, err := registry.Load(s.ID); err == nil && rec.Attended && rec.Terminal != (registry.PaneID{}) {
			turn := unseenTurn{s.ID, s.TurnEnded.UnixNano(), rec.Terminal}
			unseen[turn] = m.watched[turn]
			delete(m.watched, turn)
		}
	}
	// Old watches end first, since a new one may be of the same pane.
	for _, stop := range m.watched {
		stop()
	}
	for turn, stop := range unseen {
		if stop == nil {
			unseen[turn] = watchFocus(ctx, turn)
		}
	}
	m.watched = unseen
}

func watchFocus(ctx context.Context, turn unseenTurn) (stop func()) {
	polling, cancel := context.WithCancel(ctx)
	server, inTmux := terminal.TmuxOf(turn.pane)
	if !inTmux {
		go pollFocus(polling, turn, func() bool { return true })
		return cancel
	}
	// These fail once the pane has closed, and then there is no focus to watch.
	_ = server.OnFocus(ctx, turn.pane.Pane, ShellCommand(SeenCommand, "--", turn.session))
	store.Log("monitor", MarkIfFocused(ctx, turn.session))
	go pollFocus(polling, turn, func() bool { return server.MayReturnUnnoticed(polling, turn.pane) })
	return func() {
		cancel()
		_ = server.OnFocus(ctx, turn.pane.Pane, "")
	}
}

func pollFocus(ctx context.Context, turn unseenTurn, needed func() bool) {
	for ctx.Err() == nil && needed() {
		store.Log("monitor", MarkIfFocused(ctx, turn.session))
		select {
		case <-ctx.Done():
		case <-time.After(focusPoll):
		}
	}
}

// ShellCommand is a command line for tmux that runs agent-hud on this state directory.
func ShellCommand(args ...string) string {
	return store.HomeEnv + "=" + shell.Join(store.Path()) + " " + shell.Join(append([]string{binary.Path()}, args...)...)
}
