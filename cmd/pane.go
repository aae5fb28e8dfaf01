package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal/attach"
	"agent-hud/terminal/notify"
	"agent-hud/workspace"
)

func newPaneCommand() *cobra.Command {
	var sessionID, seat string
	cmd := &cobra.Command{
		Use:   "agent-hud",
		Short: "A side pane for coding agents",
		Long: "A side pane for coding agents.\n\n" +
			"With no command, shows the newest live agent in this directory, or waits for one. Press ? there for the keys.\n\n" +
			"Settings are in ~/.config/agent-hud/config.toml, and state in ~/.local/state/agent-hud or $AGENT_HUD_HOME.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if seat != "" {
				return runSeatedPane(cmd.Context(), attach.Slot(seat))
			}
			if !hasTerminal() {
				return errors.New("the pane needs a terminal; `agent-hud status` prints one frame")
			}
			picker, err := pick(sessionID, feed.Newest)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
			defer stop()
			_, err = showPane(ctx, picker, doorbell())
			return err
		},
	}
	cmd.Flags().StringVar(&sessionID, "session", "", "show the session with this `ID`")
	cmd.Flags().StringVar(&seat, attach.Flag, "", "")
	_ = cmd.Flags().MarkHidden(attach.Flag)
	return cmd
}

func newOpenCommand() *cobra.Command {
	return &cobra.Command{
		Use:    attach.OpenCommand + " TERMINAL",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		Run:    func(cmd *cobra.Command, args []string) { store.Log("open", attach.Slot(args[0]).Open(cmd.Context())) },
	}
}

// pick is the session with this id, or with none the workspace's own.
func pick(id string, inWorkspace func(root string) feed.Picker) (feed.Picker, error) {
	if id == "" {
		root, err := workspace.Current()
		return inWorkspace(root), err
	}
	rec, err := registry.Load(id)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("no session %q is on record", id)
	}
	return feed.Session(rec), err
}

func doorbell() <-chan os.Signal {
	rung := make(chan os.Signal, 1)
	signal.Notify(rung, syscall.SIGUSR1)
	return rung
}

func showPane(ctx context.Context, picker feed.Picker, rung <-chan os.Signal) (quit bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	settings := config.Load(picker.Root)
	var seen func([]session.Summary)
	if settings.Notify {
		seen = new(notify.Watcher).See
	}
	keys := control{settings.Display.Layout}
	return hud.Run(ctx, feed.Follow(ctx, picker, rung, seen), hud.Options{Display: keys.display(settings.Display), Control: keys})
}

// runSeatedPane is the pane that a hook opened. It ends with the agent's terminal.
func runSeatedPane(ctx context.Context, seat attach.Slot) error {
	rung := doorbell()
	hungUp, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	ctx, end := signal.NotifyContext(hungUp, syscall.SIGINT, syscall.SIGTERM)
	defer end()

	leave, err := seat.Claim()
	if err != nil {
		return err
	}
	defer leave()
	rec, err := seat.Handoff()
	if err != nil {
		return err
	}
	go func() {
		if err := attach.FollowAgent(ctx, rec); err == nil {
			end()
		} else if ctx.Err() == nil {
			store.Log("pane", err)
		}
	}()

	quit, err := showPane(ctx, feed.ForSlot(seat, rec.Root), rung)
	if quit || hungUp.Err() != nil || !hasTerminal() {
		return seat.StayClosed()
	}
	store.Log("pane", err) // It closes at once, and no one would read the error there.
	return err
}

// hasTerminal is false once the pane has been closed, which a read can notice
// before the hang-up signal arrives.
func hasTerminal() bool { return term.IsTerminal(os.Stdin.Fd()) }
