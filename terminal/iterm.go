package terminal

import (
	"context"
	"strings"

	"agent-hud/internal/registry"
	"agent-hud/internal/shell"
)

// iterm controls iTerm2 through AppleScript, which can split only in half and to the right.
type iterm struct{ defaults }

// itermSplit selects nothing, since iTerm2 itself returns to the session that was current. In a tab of tmux -CC a
// split would be tmux's, and would not run the command.
const itermSplit = `set tmuxRole to ""
try
tell aPane to set tmuxRole to (variable named "tmuxRole") as text
end try
if tmuxRole is in {"gateway", "client"} then error "this iTerm2 session belongs to tmux -CC"
tell aPane to split vertically with default profile command (item 2 of argv)`

func (iterm) name() string { return "iterm2" }

// locate reads $ITERM_SESSION_ID, which is "position:id". Only the id is stable.
func (iterm) locate(getenv func(string) string) (registry.PaneID, bool) {
	_, id, _ := strings.Cut(getenv("ITERM_SESSION_ID"), ":")
	return registry.PaneID{Pane: id}, id != "" && getenv("TERM_PROGRAM") == "iTerm.app"
}

func (i iterm) open(ctx context.Context, pane registry.PaneID, split Split) error {
	command := encodedShell("exec " + shell.Join(split.Command...))
	_, err := i.runScript(ctx, pane, itermSplit, shell.Join(command...))
	return err
}

func (i iterm) focus(ctx context.Context, pane, _ registry.PaneID) error {
	_, err := i.runScript(ctx, pane, "select aWindow\nselect aTab\nselect aPane\nactivate")
	return err
}

func (i iterm) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	out, err := i.runScript(ctx, pane, "return frontmost and (unique id of current session of current window is item 1 of argv)")
	return out == "true", err
}

// runScript runs a script with aWindow, aTab and aPane set for the pane.
func (iterm) runScript(ctx context.Context, pane registry.PaneID, script string, args ...string) (string, error) {
	script = `repeat with aWindow in windows
repeat with aTab in tabs of aWindow
repeat with aPane in sessions of aTab
if unique id of aPane is item 1 of argv then
` + script + `
return
end if
end repeat
end repeat
end repeat
error "iTerm2 has no such pane"`
	return runAppleScript(ctx, "iTerm2", script, append([]string{pane.Pane}, args...)...)
}
