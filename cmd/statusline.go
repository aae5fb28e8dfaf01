package cmd

import (
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"agent-hud/feed"
	"agent-hud/fifo"
	"agent-hud/host/all"
	"agent-hud/host/hook"
	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/internal/store"
)

const (
	statusLineCommand = "statusline"
	// pipeHolds is true of every system. A host sends a tenth of it.
	pipeHolds = 16 << 10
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
	input, _ := io.ReadAll(io.LimitReader(os.Stdin, fifo.LineLimit))
	now := time.Now()
	quote := hook.Tap(all.WithStatusLine(), input, now)
	if command := strings.Join(theirs, " "); command != "" {
		store.Log(statusLineCommand, becomeShell(command, input))
	} else if snap := feed.ForStatusLine(quote); snap.Session.ID != "" {
		store.Log(statusLineCommand, hud.PrintLine(os.Stdout, snap, hud.Options{Display: config.Load(snap.Session.Cwd).Display}, now))
	}
}

// becomeShell leaves no process of ours for a host that cancels it to orphan.
func becomeShell(command string, input []byte) error {
	r, err := replay(input)
	if err != nil {
		return err
	}
	if err := unix.Dup2(int(r.Fd()), 0); err != nil {
		return err
	}
	return syscall.Exec("/bin/sh", []string{"sh", "-c", command}, os.Environ())
}

// replay is a file that reads as input, with no one left to write it.
func replay(input []byte) (*os.File, error) {
	if len(input) <= pipeHolds {
		r, w, _ := os.Pipe() // Without one the write fails.
		_, err := w.Write(input)
		return r, err
	}
	file, err := os.CreateTemp("", "agent-hud-")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteAt(input, 0)
	return file, errors.Join(err, os.Remove(file.Name()))
}
