// Package notify tells the user when an agent that is out of sight needs them or has finished a long turn.
package notify

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal"
)

const (
	longTurn = time.Minute
	// notifyDelay avoids a notification for a question that is answered at once, or by a hook.
	notifyDelay    = time.Second
	desktopTimeout = 5 * time.Second
	lastWordsLag   = 5 * time.Second

	nameWidth = 32
)

// Watcher compares each list of the sessions with the last.
type Watcher struct {
	last map[string]sessionState
}

type sessionState struct {
	phase session.Phase
	since time.Time
	// cameFrom is the phase before this one, and workBegan when the agent last went from rest to work.
	cameFrom  session.Phase
	workBegan time.Time
	// text is the notification for this phase, if there is one.
	text          string
	cancelPending func() bool
}

// See takes the latest state of every session. A session that is new to it gets a notification only if it is waiting.
func (w *Watcher) See(ctx context.Context, sessions []session.Summary) {
	w.see(sessions, func(s session.Summary, text string) error { return send(ctx, s, text) })
}

func (w *Watcher) see(sessions []session.Summary, send func(session.Summary, string) error) {
	now := make(map[string]sessionState, len(sessions))
	for _, s := range sessions {
		before := w.last[s.ID]
		next := before
		next.phase, next.since = s.Phase, s.Since
		entered := before.phase != s.Phase
		if entered {
			next.cameFrom = before.phase
		}
		// A new reason to wait replaces a pending notification. A second report of the same end of a turn does not.
		newWait := s.Phase == session.Waiting && !before.since.Equal(s.Since)
		// The last words may be read a moment after the end.
		reworded := s.Phase == session.Idle && time.Since(s.TurnEnded) < lastWordsLag && message(next, s) != before.text
		cancelled := (entered || newWait || reworded) && before.cancelPending != nil && before.cancelPending()
		// A pause shorter than notifyDelay, as between a subagent's end and the turn that it starts, counts as work.
		if isAtWork(s.Phase) && !isAtWork(before.phase) && !cancelled {
			next.workBegan = s.Since
		}
		if entered || newWait || cancelled || reworded && before.text == "" {
			if next.text = message(next, s); next.text != "" && (entered || cancelled || reworded) {
				next.cancelPending = time.AfterFunc(notifyDelay, func() { store.Log("notify", send(s, next.text)) }).Stop
			}
		}
		now[s.ID] = next
	}
	w.last = now
}

func isAtWork(phase session.Phase) bool { return phase == session.Active || phase == session.Waiting }

// message is the notification for the session's present phase, or empty if there is none.
func message(state sessionState, s session.Summary) string {
	tell := func(what, detail string) string {
		name := filepath.Base(s.Cwd)
		if s.Name != "" {
			name = ansi.Truncate(s.Name, nameWidth, "…") + " (" + name + ")"
		}
		return strings.TrimSuffix(name+" "+what+": "+detail, ": ")
	}
	switch took := s.Since.Sub(state.workBegan); {
	case s.Phase == session.Waiting:
		return tell("needs you", s.Reason)
	case s.Phase == session.Active || !isAtWork(state.cameFrom):
		return ""
	case s.Outcome == session.Failed:
		return tell("has failed", s.Error)
	case s.Phase != session.Idle || state.cameFrom != session.Active || s.Outcome == session.Interrupted:
		return ""
	case s.Outcome == session.Asked:
		return tell("asks", s.Reply)
	case took >= longTurn:
		return tell(fmt.Sprintf("has finished, after %dm", int(took.Minutes())), s.Reply)
	}
	return ""
}

// changedAt is when the phase began. For an idle session it is the same whichever source reported the turn's end.
func changedAt(s session.Summary) time.Time {
	if s.Phase != session.Idle || s.TurnEnded.IsZero() {
		return s.Since
	}
	at := s.TurnEnded
	for _, agent := range s.Agents {
		if agent.Ended.After(at) {
			at = agent.Ended
		}
	}
	return at
}

func send(ctx context.Context, s session.Summary, text string) error {
	rec, err := registry.Load(s.ID)
	if err != nil || !rec.Attended {
		return nil //nolint:nilerr // The session is gone, or has no user.
	}
	// The settings and the desktop are those of this agent, not of the one that started the monitor.
	agent := cmp.Or(rec.Viewer, rec.Process)
	getenv := agent.Getenv()
	if getenv("HOME") == "" {
		getenv = os.Getenv // It has died.
	}
	if !config.LoadEnv(rec.Root, getenv).Notify || registry.Seen(s.ID).After(changedAt(s)) {
		return nil
	}
	if !outOfSight(ctx, rec.Terminal, agent) {
		return nil
	}
	if first, err := claim(s); !first {
		return err
	}
	return announce(ctx, desktop{runtime.GOOS, getenv}, rec.Terminal, agent, session.Label(text))
}

// outOfSight is also true if the terminal cannot say, unless the agent has gone too: then the user has closed both.
func outOfSight(ctx context.Context, pane registry.PaneID, agent proc.ID) bool {
	visible, err := terminal.Visible(ctx, pane)
	if err != nil {
		return pane.Kind != "" && !agent.Gone()
	}
	return !visible
}

// claim reports whether this change has had no notification yet, and records one, so that a new monitor does not repeat it.
func claim(s session.Summary) (bool, error) {
	path := filepath.Join(registry.Dir(s.ID), "notified.json")
	if last, _ := store.Load[time.Time](path); last.After(changedAt(s)) && last.Before(time.Now()) {
		return false, nil
	}
	err := store.Save(path, time.Now())
	return err == nil, err
}
