package attach

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"

	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/terminal"
)

const (
	// OpenCommand is the subcommand that calls Open, in a detached process so that the hook need not wait.
	OpenCommand = "open-pane"
	// Flag is the option that tells a pane which terminal it serves.
	Flag = "terminal"
)

// Open asks the terminal to open a pane. A failure is recorded for Hint.
func (s Slot) Open(ctx context.Context) error {
	if s.signal() {
		return nil // A pane that the hook could not find has renewed its claim.
	}
	rec, err := s.Handoff()
	if err != nil {
		return err
	}
	if err = s.open(ctx, rec); errors.Is(err, terminal.ErrNotFocused) {
		return os.Remove(s.openingPath()) // The next prompt asks again.
	} else if err != nil {
		return errors.Join(err, store.Save(s.openErrorPath(), err.Error()))
	}
	return nil
}

func (s Slot) open(ctx context.Context, rec registry.Record) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// env would take a path that holds "=" for one more variable.
	run := []string{"/bin/sh", "-c", `exec "$0" "$@"`, self, "--" + Flag, string(s)}
	if terminal.HasLayout(rec.Terminal) {
		return openInWindow(ctx, rec, slices.Concat([]string{"env"}, paneEnv(), run))
	}
	pane := splitFor(rec)
	pane.Command = slices.Concat([]string{"env"}, paneEnv(), []string{"AGENT_HUD_PANE_WIDTH=" + strconv.Itoa(pane.Width)}, run)
	return terminal.Open(ctx, rec.Terminal, pane)
}

// openInWindow opens a pane, unless the agent's window has one that can take the agent on.
func openInWindow(ctx context.Context, rec registry.Record, command []string) error {
	// Agents that start together must not each find the window without a pane.
	lock := store.NewLock(store.Path("opening.lock"))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return err
	}
	layout, err := terminal.ReadLayout(ctx, rec.Terminal)
	if err != nil {
		return err
	}
	agent, found := layout.Find(rec.Terminal)
	if !found {
		return errors.New("the agent's pane has closed")
	}
	if layout.Around(agent.ID).HasOurs() {
		return terminal.Wake(ctx, agent.ID)
	}
	f := fitter{want: config.Load(rec.Root).Pane, rows: stripRows}
	pane := f.split(agent, agent.Width)
	pane.Command = command
	return terminal.Open(ctx, agent.ID, pane)
}

// awaitPane waits until a pane has taken the slot.
func (s Slot) awaitPane(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	if watch.Until(ctx, s.panePath(), s.signal) != nil {
		return errors.New("the pane did not open; `agent-hud doctor` says more")
	}
	return nil
}

// OpenError is why the last attempt to open a pane failed. It is empty once a pane has opened.
func (s Slot) OpenError() string {
	text, _ := store.Load[string](s.openErrorPath())
	return text
}

// splitFor returns the configured side and width of the pane, for a terminal that tells no layout.
func splitFor(rec registry.Record) terminal.Split {
	pane := config.Load(rec.Root).Pane
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil {
		pane.Width = widthWithin(pane.Width, columns)
	}
	return terminal.Split{Left: pane.Side == "left", Width: pane.Width}
}

// paneEnv returns the agent's variables that the pane needs. It would otherwise get the multiplexer's.
func paneEnv() []string {
	env := []string{store.HomeEnv + "=" + store.Path()}
	for _, name := range paneEnvNames() {
		env = append(env, name+"="+os.Getenv(name))
	}
	return env
}

func paneEnvNames() []string {
	return append(config.EnvNames(), "PATH", "NO_COLOR", "COLORFGBG", "LANG", "LC_ALL", "LC_CTYPE")
}
