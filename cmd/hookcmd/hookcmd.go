// Package hookcmd has the two commands that agents call, for both agent-hud and agent-hud-hook. They
// take no flags, so no argument can make them print an error or fail.
package hookcmd

import (
	"os"
	"os/signal"
	"strings"
	"syscall"

	"agent-hud/host/all"
	"agent-hud/host/hook"
	"agent-hud/host/statusline"
	"agent-hud/internal/store"
)

// Run runs `hook HOST` or `statusline [-- COMMAND]`, and reports whether args were one of those.
func Run(args []string) bool {
	store.EnsureHome()
	switch {
	case len(args) > 0 && args[0] == "hook":
		Hook(args[1:])
	case len(args) == 1 && args[0] == "statusline":
		StatusLine(nil)
	case len(args) > 1 && args[0] == "statusline" && args[1] == "--":
		StatusLine(args[2:])
	default:
		return false
	}
	return true
}

// Hook serves the hook of the host that args name.
func Hook(args []string) {
	h, err := all.Named(append(args, "")[0])
	if err != nil {
		store.Log("hook", err)
		return
	}
	hook.New(h).Run(os.Stdin, stdout{})
}

// StatusLine serves the status line. The words are the user's own command, if they have one.
func StatusLine(words []string) { statusline.Run(all.WithStatusLine(), strings.Join(words, " ")) }

// stdout makes a closed pipe an error rather than a fatal signal. It ignores the
// signal only at a write, since that takes time and most hooks print nothing.
type stdout struct{}

func (stdout) Write(p []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return os.Stdout.Write(p)
}
