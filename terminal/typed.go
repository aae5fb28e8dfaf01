package terminal

import (
	"errors"
	"os"

	"agent-hud/internal/shell"
)

// runTyped starts a command in a pane that holds the user's shell, by giving send a line to type there. The command
// goes in a script that deletes itself: shells differ in their quoting, and a terminal cuts a long line that is typed
// before the shell is ready.
func runTyped(command []string, send func(line string) error) error {
	script, err := os.CreateTemp("", "agent-hud-*.sh")
	if err != nil {
		return err
	}
	_, err = script.WriteString("rm -f -- \"$0\"\nexec " + shell.Join(command...) + "\n")
	if err = errors.Join(err, script.Close()); err == nil {
		// The space keeps the line out of most shells' history.
		err = send(" exec /bin/sh " + shell.Join(script.Name()))
	}
	if err != nil {
		_ = os.Remove(script.Name())
	}
	return err
}
