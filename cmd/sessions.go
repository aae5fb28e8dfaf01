package cmd

import (
	"time"

	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/hud"
	"agent-hud/internal/config"
)

func newSessionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List every live session, those that need you first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sessions := feed.Sessions()
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), sessions)
			}
			return hud.PrintSessions(cmd.OutOrStdout(), sessions, hud.Options{Display: config.Load("").Display}, outputWidth(), time.Now())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
