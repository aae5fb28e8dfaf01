package cmd

import (
	"github.com/spf13/cobra"

	"agent-hud/cmd/monitor"
	"agent-hud/host/hook"
	"agent-hud/internal/store"
)

func newMonitorCommand() *cobra.Command {
	return &cobra.Command{
		Use:    hook.MonitorCommand,
		Short:  "Notify, note what has been seen, and keep tmux's status bar current",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			err := monitor.Run(ctx)
			store.Log(hook.MonitorCommand, err)
			return err
		},
	}
}

func newScanCommand() *cobra.Command {
	return &cobra.Command{
		Use:    monitor.ScanCommand,
		Short:  "Bring the index of past sessions up to date",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := monitor.Scan(cmd.Context())
			store.Log(monitor.ScanCommand, err)
			return err
		},
	}
}

func newSeenCommand() *cobra.Command {
	return &cobra.Command{
		Use:    monitor.SeenCommand + " SESSION",
		Short:  "Mark a session as seen if its pane has the focus",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		Run: func(cmd *cobra.Command, args []string) {
			store.Log(monitor.SeenCommand, monitor.MarkIfFocused(cmd.Context(), args[0]))
		},
	}
}
