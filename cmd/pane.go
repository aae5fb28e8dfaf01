package cmd

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/internal/store"
	"agent-hud/terminal/attach"
)

func newPaneCommand() *cobra.Command {
	var sessionID, slot string
	cmd := &cobra.Command{
		Use:   "agent-hud",
		Short: "A side pane for coding agents",
		Long: "A side pane for coding agents.\n\n" +
			"With no command, shows the newest live agent in this directory, or waits for one. Press ? there for the keys.\n\n" +
			"Settings are in ~/.config/agent-hud/config.toml, and state in ~/.local/state/agent-hud or $AGENT_HUD_HOME.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if slot != "" {
				return runAttachedPane(cmd.Context(), attach.Slot(slot))
			}
			if !hasScreen() {
				return errors.New("the pane needs a terminal; `agent-hud status` prints one frame")
			}
			picker, err := pick(cmd.Context(), sessionID, feed.Newest)
			if err != nil {
				return err
			}
			if picker.IsPast() {
				return showPast(cmd.Context(), picker)
			}
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			_, err = showPane(ctx, picker, handoffSignals())
			return err
		},
	}
	cmd.Flags().StringVar(&sessionID, "session", "", "show the session with this `ID` or name, live or past")
	cmd.Flags().StringVar(&slot, attach.Flag, "", "")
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

func handoffSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	return signals
}

func showPane(ctx context.Context, picker feed.Picker, signals <-chan os.Signal) (quit bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return runPane(ctx, picker.Root, feed.Follow(ctx, picker, signals))
}

// showPast shows a session that is not on record, and so has nothing to follow.
func showPast(ctx context.Context, picker feed.Picker) error {
	snap, err := feed.Once(ctx, picker)
	if err != nil {
		return err
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	snapshots := make(chan feed.Snapshot, 1)
	snapshots <- snap
	_, err = runPane(ctx, picker.Root, snapshots)
	return err
}

func runPane(ctx context.Context, root string, snapshots <-chan feed.Snapshot) (quit bool, err error) {
	keepHeapSmall()
	settings := config.Load(root)
	keys := control{settings.Display.Layout}
	return hud.Run(ctx, snapshots, hud.Options{Display: keys.display(settings.Display), Control: keys})
}

// runAttachedPane runs a pane that a hook opened. It ends when the terminal of its last agent closes.
func runAttachedPane(ctx context.Context, slot attach.Slot) error {
	signals := handoffSignals()
	hungUp, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	ctx, end := signal.NotifyContext(hungUp, syscall.SIGINT, syscall.SIGTERM)
	defer end()

	pane, err := attach.NewPane(slot)
	if err != nil {
		return err
	}
	rec, _ := pane.Handoff() // If it has just been deleted, the next one names the workspace.
	var serving sync.WaitGroup
	serving.Go(func() {
		defer end()
		pane.Serve(ctx, func() {
			select {
			case signals <- syscall.SIGUSR1:
			default:
			}
		})
	})

	quit, err := showPane(ctx, feed.ForSlot(pane, rec.Root), signals)
	end()
	serving.Wait()
	if quit || hungUp.Err() != nil || !hasTerminal() {
		return pane.Close(true)
	}
	err = errors.Join(err, pane.Close(false))
	store.Log("pane", err) // The pane closes at once, so no one could read the error there.
	return err
}

// hasTerminal is false once the pane has been closed, which a read can notice
// before the hang-up signal arrives.
func hasTerminal() bool { return term.IsTerminal(os.Stdin.Fd()) }

// hasScreen reports that the output goes to the terminal too, and not to a pipe.
func hasScreen() bool { return hasTerminal() && term.IsTerminal(os.Stdout.Fd()) }
