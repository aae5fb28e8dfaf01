package terminal

import (
	"errors"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"
)

// runTyped starts a command in a pane that holds the user's shell, by giving send a line to type there. The command
// goes in a script that deletes itself: shells differ in their quoting, and a terminal cuts a long line that is typed
// before the shell is ready.
func runTyped(command []string, send func(line string) error) error {
	script, err := os.CreateTemp("", "agent-hud-*.sh")
	if err != nil {
		return err
	}
	_, err = script.WriteString("rm -f -- \"$0\"\nexec " + quoteWords(command) + "\n")
	if err = errors.Join(err, script.Close()); err == nil {
		// The space keeps the line out of most shells' history.
		err = send(" exec /bin/sh " + shellquote.Join(script.Name()))
	}
	if err != nil {
		_ = os.Remove(script.Name())
	}
	return err
}

// quoteWords writes words for /bin/sh. shellquote would leave a leading "#" to start a comment.
func quoteWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
