package cmd

import (
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/internal/feed"
	"agent-hud/internal/hook"
	"agent-hud/internal/hosts"
	"agent-hud/internal/store"
)

const (
	statusLineCommand = "statusline"
	// statusLineLimit is what every pipe holds. A host sends a tenth of it.
	statusLineLimit = 16 << 10
)

// newStatusLineCommand is there for the help, as newHookCommand is.
func newStatusLineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   statusLineCommand + " [-- COMMAND]",
		Short: "Take an agent's own figures, then run your status line or print ours",
		Run:   func(_ *cobra.Command, args []string) { runStatusLine(args) },
	}
}

func runStatusLine(theirs []string) {
	input, _ := io.ReadAll(io.LimitReader(os.Stdin, statusLineLimit))
	now := time.Now()
	quote := hook.Tap(hosts.Tapper(), input, now)
	if len(theirs) > 0 {
		store.Log(statusLineCommand, becomeShell(strings.Join(theirs, " "), input))
	} else if snap := feed.Glance(quote); snap.Session.ID != "" {
		store.Log(statusLineCommand, hud.PrintLine(os.Stdout, snap, hud.Options{Display: config.Load(snap.Session.Cwd).Display}, now))
	}
}

// becomeShell leaves no process of ours for a host that cancels it to orphan.
func becomeShell(command string, input []byte) error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	if _, err := w.Write(input); err != nil {
		return err
	}
	if err := unix.Dup2(int(r.Fd()), 0); err != nil {
		return err
	}
	return syscall.Exec("/bin/sh", []string{"sh", "-c", command}, os.Environ())
}
