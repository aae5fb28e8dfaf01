package terminal

import (
	"context"
	"strings"
)

// appleScript returns the command that runs a script inside a macOS application, which it never launches. Text is
// passed in argv, so that it is never run as source.
func appleScript(application, script string, argv ...string) []string {
	source := `on run argv
if application "` + application + `" is not running then error "` + application + ` is not running"
tell application "` + application + `"
` + script + `
end tell
end run`
	return append([]string{"osascript", "-e", source, "--"}, argv...)
}

// runAppleScript runs appleScript's command, and returns the script's result.
func runAppleScript(ctx context.Context, application, script string, argv ...string) (string, error) {
	command := appleScript(application, script, argv...)
	out, err := runCommand(ctx, command[0], command[1:]...)
	return strings.TrimSuffix(out, "\n"), err
}
