// Package notify tells the person when an agent that they cannot see needs them, or has finished a
// long turn.
package notify

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal"
)

const (
	longTurn = time.Minute
	// grace lets a question that is answered at once, or by a hook, pass in silence.
	grace    = time.Second
	deadline = 5 * time.Second
)

// Watcher follows sessions from one snapshot to the next. Each pane has one, and
// the first to see a change tells of it.
type Watcher struct {
	last map[string]seen
}

type seen struct {
	phase    session.Phase
	since    time.Time
	withdraw func() bool
}

// See takes the latest state of every session. One that is new to it is no news.
func (w *Watcher) See(sessions []session.Summary) {
	now := make(map[string]seen, len(sessions))
	for _, s := range sessions {
		before, known := w.last[s.ID]
		next := seen{s.Phase, s.Since, before.withdraw}
		// Within the grace, a later word on why it waits takes the place of the first.
		pending := before.withdraw != nil && (before.phase != s.Phase || !before.since.Equal(s.Since)) && before.withdraw()
		if text := news(before, s); known && text != "" && (before.phase != s.Phase || pending) {
			next.withdraw = time.AfterFunc(grace, func() { store.Log("notify", tell(s, text)) }).Stop
		}
		now[s.ID] = next
	}
	w.last = now
}

func news(before seen, s session.Summary) string {
	name := filepath.Base(s.Cwd)
	switch took := s.Since.Sub(before.since); {
	case s.Phase == session.Waiting:
		return strings.TrimSuffix(name+" needs you: "+s.Reason, ": ")
	case s.Phase == session.Idle && before.phase == session.Active && took >= longTurn:
		return fmt.Sprintf("%s has finished, after %dm", name, int(took.Minutes()))
	}
	return ""
}

func tell(s session.Summary, text string) error {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	rec, err := registry.Load(s.ID)
	if err != nil || !rec.Attended {
		return nil //nolint:nilerr // A session that has gone needs no one.
	}
	if seen, err := terminal.Visible(ctx, rec.Terminal); seen || err != nil {
		return nil //nolint:nilerr // For all we know, the person is looking at it.
	}
	if first, err := claim(s); !first {
		return err
	}
	text = session.Label(text)
	if command := desktop(ctx, text); command != nil && command.Run() == nil {
		return nil
	}
	return terminal.Notify(ctx, rec.Terminal, text)
}

// claim reports that no other pane has told of this change.
func claim(s session.Summary) (bool, error) {
	path := filepath.Join(registry.Dir(s.ID), "notified")
	lock := flock.New(path+".lock", flock.SetPermissions(store.FileMode))
	if ours, err := lock.TryLock(); !ours {
		return false, err
	}
	defer lock.Close()
	if last, _ := store.Load[time.Time](path + ".json"); last.After(s.Since) && last.Before(time.Now()) {
		return false, nil
	}
	err := store.Save(path+".json", time.Now())
	return err == nil, err
}

// desktop is the command that shows a notification, if there is a desktop to show it.
func desktop(ctx context.Context, text string) *exec.Cmd {
	switch {
	case os.Getenv("SSH_CONNECTION") != "":
	case runtime.GOOS == "darwin":
		const script = "on run argv\ndisplay notification (item 1 of argv) with title \"agent-hud\"\nend run"
		return exec.CommandContext(ctx, "osascript", "-e", script, "--", text)
	case os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "":
		// In the summary, as the body is read as markup.
		return exec.CommandContext(ctx, "notify-send", "--app-name=agent-hud", "--", text)
	}
	return nil
}
