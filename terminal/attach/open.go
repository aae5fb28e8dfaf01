package attach

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"syscall"

	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal"
)

const (
	// OpenCommand is the subcommand that calls Open, in a detached process so that the hook need not wait.
	OpenCommand = "open-pane"
	// Flag is the option that tells a pane which terminal it serves.
	Flag = "terminal"

	minWidth = 28
)

// Open asks the terminal to open a pane. A failure is recorded for Hint.
func (s Slot) Open(ctx context.Context) error {
	if s.signal(syscall.SIGUSR1) {
		return nil // A pane that the hook could not find has renewed its claim.
	}
	rec, err := s.Handoff()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	pane := splitFor(rec)
	// env would take a path that holds "=" for one more variable.
	run := []string{"/bin/sh", "-c", `exec "$0" "$@"`, self, "--" + Flag, string(s)}
	pane.Command = slices.Concat([]string{"env"}, paneEnv(), []string{"AGENT_HUD_PANE_WIDTH=" + strconv.Itoa(pane.Width)}, run)
	if err = terminal.Open(ctx, rec.Terminal, pane); errors.Is(err, terminal.ErrNotFocused) {
		return os.Remove(s.openingPath()) // The next prompt asks again.
	} else if err != nil {
		return errors.Join(err, store.Save(s.openErrorPath(), err.Error()))
	}
	return nil
}

// OpenError is why the last attempt to open a pane failed. It is empty once a pane has opened.
func (s Slot) OpenError() string {
	text, _ := store.Load[string](s.openErrorPath())
	return text
}

// splitFor returns the configured side and width of the pane.
func splitFor(rec registry.Record) terminal.Split {
	pane := config.Load(rec.Root).Pane
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil {
		// In a small window the agent keeps the larger part.
		pane.Width = min(pane.Width, max(minWidth, columns*2/5))
	}
	return terminal.Split{Left: pane.Side == "left", Width: pane.Width}
}

// paneEnv returns the agent's variables that the pane needs. It would otherwise get the multiplexer's.
func paneEnv() []string {
	env := []string{store.HomeEnv + "=" + store.Path()}
	for _, name := range append(config.EnvNames(), "PATH", "NO_COLOR", "COLORFGBG", "LANG", "LC_ALL", "LC_CTYPE") {
		env = append(env, name+"="+os.Getenv(name))
	}
	return env
}
