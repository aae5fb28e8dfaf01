package terminal

import (
	"context"
	"strings"

	"agent-hud/internal/registry"

	"github.com/kballard/go-shellquote"
)

// iterm speaks AppleScript, which splits only in half and to the right.
type iterm struct{ plain }

func (iterm) name() string { return "iterm2" }

// locate reads $ITERM_SESSION_ID, which is a position that may change, a colon and the id.
func (iterm) locate(getenv func(string) string) (registry.PaneID, bool) {
	_, id, _ := strings.Cut(getenv("ITERM_SESSION_ID"), ":")
	return registry.PaneID{Pane: id}, id != "" && getenv("TERM_PROGRAM") == "iTerm.app"
}

func (i iterm) open(ctx context.Context, spot registry.PaneID, split Split) error {
	const script = "tell aPane to split vertically with default profile command (item 2 of argv)\nselect aPane"
	_, err := i.tell(ctx, spot, script, shellquote.Join(split.Command...))
	return err
}

func (i iterm) focus(ctx context.Context, spot, _ registry.PaneID) error {
	_, err := i.tell(ctx, spot, "select aWindow\nselect aTab\nselect aPane\nactivate")
	return err
}

func (i iterm) inSight(ctx context.Context, spot registry.PaneID) (bool, error) {
	out, err := i.tell(ctx, spot, "return frontmost and (unique id of current session of current window is item 1 of argv)")
	return strings.TrimSpace(out) == "true", err
}

// tell runs a script with the spot's window, tab and pane at hand. Texts go as arguments, never as source.
func (iterm) tell(ctx context.Context, spot registry.PaneID, script string, args ...string) (string, error) {
	source := `on run argv
tell application "iTerm2"
repeat with aWindow in windows
repeat with aTab in tabs of aWindow
repeat with aPane in sessions of aTab
if unique id of aPane is item 1 of argv then
` + script + `
return
end if
end repeat
end repeat
end repeat
end tell
error "iTerm2 has no such pane"
end run`
	return ask(ctx, "osascript", append([]string{"-e", source, "--", spot.Pane}, args...)...)
}
