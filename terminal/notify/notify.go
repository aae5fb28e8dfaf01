// Package notify tells the user when an agent that is out of sight needs them or has finished a long turn.
package notify

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal"
)

const (
	longTurn = time.Minute
	// notifyDelay avoids a notification for a question that is answered at once, or by a hook.
	notifyDelay = time.Second
	sendTimeout = 5 * time.Second
)

// Watcher compares each snapshot of the sessions with the last. Every pane has one, and the first to see a change
// sends the notification.
type Watcher struct {
	last map[string]sessionState
}

type sessionState struct {
	phase session.Phase
	since time.Time
	// workBegan is when the agent last went from rest to work.
	workBegan     time.Time
	cancelPending func() bool
}

// See takes the latest state of every session. A session seen for the first time causes no notification.
func (w *Watcher) See(sessions []session.Summary) { w.see(sessions, send) }

func (w *Watcher) see(sessions []session.Summary, send func(session.Summary, string) error) {
	now := make(map[string]sessionState, len(sessions))
	for _, s := range sessions {
		before, known := w.last[s.ID]
		next := sessionState{s.Phase, s.Since, before.workBegan, before.cancelPending}
		// A newer reason for a wait replaces a notification that has not been sent yet. The several signs of one end do not.
		changed := before.phase != s.Phase || s.Phase == session.Waiting && !before.since.Equal(s.Since)
		cancelled := changed && before.cancelPending != nil && before.cancelPending()
		// A rest too short to be told of, as between a subagent's end and the turn that it starts, is part of the work.
		if isAtWork(s.Phase) && !isAtWork(before.phase) && !cancelled {
			next.workBegan = s.Since
		}
		if text := message(before, s); known && text != "" && (before.phase != s.Phase || cancelled) {
			next.cancelPending = time.AfterFunc(notifyDelay, func() { store.Log("notify", send(s, text)) }).Stop
		}
		now[s.ID] = next
	}
	w.last = now
}

func isAtWork(phase session.Phase) bool { return phase == session.Active || phase == session.Waiting }

func message(before sessionState, s session.Summary) string {
	name := filepath.Base(s.Cwd)
	switch took := s.Since.Sub(before.workBegan); {
	case s.Phase == session.Waiting:
		return strings.TrimSuffix(name+" needs you: "+s.Reason, ": ")
	case s.Phase != session.Idle || before.phase != session.Active || took < longTurn || s.Outcome == session.Interrupted:
		return ""
	case s.Outcome == session.Failed:
		return name + " has failed: " + s.Error
	default:
		return fmt.Sprintf("%s has finished, after %dm", name, int(took.Minutes()))
	}
}

// changedAt is when the change came about. Every pane gives the same time, whichever signs of an end it has seen.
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

func send(s session.Summary, text string) error {
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	rec, err := registry.Load(s.ID)
	if err != nil || !rec.Attended {
		return nil //nolint:nilerr // The session is gone, or has no user.
	}
	if visible, err := terminal.Visible(ctx, rec.Terminal); visible || err != nil {
		return nil //nolint:nilerr // If the terminal cannot say, the user may be looking at it.
	}
	if first, err := claim(s); !first {
		return err
	}
	text = session.Label(text)
	if command := desktopCommand(ctx, text); command != nil && command.Run() == nil {
		return nil
	}
	return terminal.Notify(ctx, rec.Terminal, cmp.Or(rec.Viewer, rec.Process), text)
}

// claim reports whether this pane is the first to notify of the change.
func claim(s session.Summary) (bool, error) {
	path := filepath.Join(registry.Dir(s.ID), "notified")
	lock := store.NewLock(path + ".lock")
	if ours, err := lock.TryLock(); !ours {
		return false, err
	}
	defer lock.Close()
	if last, _ := store.Load[time.Time](path + ".json"); last.After(changedAt(s)) && last.Before(time.Now()) {
		return false, nil
	}
	err := store.Save(path+".json", time.Now())
	return err == nil, err
}

// desktopCommand returns the command that shows a notification, or nil if there is no desktop.
func desktopCommand(ctx context.Context, text string) *exec.Cmd {
	switch {
	case os.Getenv("SSH_CONNECTION") != "":
	case runtime.GOOS == "darwin":
		const script = "on run argv\ndisplay notification (item 1 of argv) with title \"agent-hud\"\nend run"
		return exec.CommandContext(ctx, "osascript", "-e", script, "--", text)
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		// The text goes in the summary, because the body is parsed as markup.
		return exec.CommandContext(ctx, "notify-send", "--app-name=agent-hud", "--", text)
	}
	return nil
}
