package cmd

import (
	"github.com/spf13/cobra"

	"agent-hud/cgc/keeper"
	"agent-hud/internal/store"
)

func newKeeperCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "keeper",
		Short:  "Keep the code graphs of the running agents",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			err := keeper.Serve(ctx)
			store.Log("keeper", err)
			return err
		},
	}
}
