package cmd

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"agent-hud/host/all"
	"agent-hud/host/hook"
	"agent-hud/internal/store"
)

const hookCommand = "hook"

// newHookCommand is there for the help. Main calls runHook before cobra sees
// the arguments, so that no flag can make a hook print or fail.
func newHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   hookCommand + " HOST",
		Short: "Take one event from an agent (agents call this)",
		Run:   func(_ *cobra.Command, args []string) { runHook(args) },
	}
}

func runHook(args []string) {
	h, err := all.Named(append(args, "")[0])
	if err != nil {
		store.Log(hookCommand, err)
		return
	}
	hook.New(h).Run(os.Stdin, stdout{})
}

// stdout makes a closed pipe an error rather than a fatal signal. It waits for
// a write to do so, as most hooks print nothing.
type stdout struct{}

func (stdout) Write(p []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return os.Stdout.Write(p)
}
