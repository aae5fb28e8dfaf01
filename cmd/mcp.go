package cmd

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agent-hud/cgc/mcp"
	"agent-hud/cgc/tools"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/proc"
)

func newMCPCommand() *cobra.Command {
	var hostName string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the code graph to an agent, in place of `cgc mcp start`",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			agent, _ := proc.Of(os.Getppid())
			if userHasGraphServer(hostName, agent, dir) {
				return mcp.ServeEmpty(ctx, os.Stdin, os.Stdout)
			}
			// In a host that we wired, only the model reads the answers.
			return mcp.Serve(ctx, os.Stdin, os.Stdout, tools.For(agent, dir), hostName != "")
		},
	}
	cmd.Flags().StringVar(&hostName, host.WiredFlag, "", "")
	_ = cmd.Flags().MarkHidden(host.WiredFlag)
	return cmd
}

// userHasGraphServer reports whether the user configured a graph server of their own for the agent.
// hostName is set only in the entry that agent-hud adds, so the user's own entry always serves.
func userHasGraphServer(hostName string, agent proc.ID, dir string) bool {
	h, err := all.Named(hostName)
	return err == nil && slices.ContainsFunc(host.MCPServers(h, host.CurrentAgent(agent, dir)), host.Server.IsUsersGraph)
}
