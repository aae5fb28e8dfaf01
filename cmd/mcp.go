package cmd

import (
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"agent-hud/cgc/mcp"
	"agent-hud/cgc/tools"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/proc"
)

func newMCPCommand() *cobra.Command {
	var wiredInto string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the code graph to an agent, in place of `cgc mcp start`",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
			defer stop()
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			agent, _ := proc.Of(os.Getppid())
			// Wired in by us, it steps aside for a graph server that the user configured.
			if h, err := all.Named(wiredInto); err == nil && slices.ContainsFunc(host.MCPServers(h, host.CurrentAgent(agent, dir)), host.Server.IsUsersGraph) {
				mcp.Serve(ctx, os.Stdin, os.Stdout, nil)
				return nil
			}
			mcp.Serve(ctx, os.Stdin, os.Stdout, new(tools.For(agent, dir)))
			return nil
		},
	}
	cmd.Flags().StringVar(&wiredInto, host.WiredFlag, "", "")
	_ = cmd.Flags().MarkHidden(host.WiredFlag)
	return cmd
}
