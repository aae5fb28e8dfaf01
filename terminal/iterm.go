package terminal

import (
	"context"
	"strings"

	"agent-hud/internal/registry"

	"github.com/kballard/go-shellquote"
)

// iterm controls iTerm2 through AppleScript, which can split only in half and to the right.
type iterm struct{ defaults }

func (iterm) name() string { return "iterm2" }

// locate reads $ITERM_SESSION_ID, which is "position:id". Only the id is stable.
func (iterm) locate(getenv func(string) string) (registry.PaneID, bool) {
	_, id, _ := strings.Cut(getenv("ITERM_SESSION_ID"), ":")
	return registry.PaneID{Pane: id}, id != "" && getenv("TERM_PROGRAM") == "iTerm.app"
}

func (i iterm) open(ctx context.Context, pane registry.PaneID, split Split) error {
	const script = "tell aPane to split vertically with default profile command (item 2 of argv)\nselect aPane"
	_, err := i.runScript(ctx, pane, script, shellquote.Join(split.Command...))
	return err
}

func (i iterm) focus(ctx context.Context, pane, _ registry.PaneID) error {
	_, err := i.runScript(ctx, pane, "select aWindow\nselect aTab\nselect aPane\nactivate")
	return err
}

func (i iterm) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	out, err := i.runScript(ctx, pane, "return frontmost and (unique id of current session of current window is item 1 of argv)")
	return strings.TrimSpace(out) == "true", err
}

// runScript runs a script with aWindow, aTab and aPane set for the pane. Text is passed as arguments, so that it is
// never run as source.
func (iterm) runScript(ctx context.Context, pane registry.PaneID, script string, args ...string) (string, error) {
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
	return runCommand(ctx, "osascript", append([]string{"-e", source, "--", pane.Pane}, args...)...)
}
