package cmd

import (
	"github.com/spf13/cobra"

	"agent-hud/cmd/doctor"
	"agent-hud/workspace"
)

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check your setup, and say how to fix what is wrong",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := workspace.Current()
			if err != nil {
				return err
			}
			return doctor.Run(cmd.Context(), cmd.OutOrStdout(), root)
		},
	}
}
