package cmd

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"agent-hud/internal/registry"
	"agent-hud/terminal"
	"agent-hud/terminal/attach"
)

func newToggleCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "toggle",
		Short: "Hide or show this window's pane",
		Long: "Hide or show this window's pane. It stays hidden until you toggle again or start another agent there.\n" +
			"In tmux, the window is the one that holds the pane $TMUX_PANE.",
		Example: "  bind-key H run-shell 'TMUX_PANE=#{pane_id} agent-hud toggle'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			here := terminal.CurrentPane(os.Getenv)
			if here == (registry.PaneID{}) {
				return errors.New("not in a terminal that agent-hud can split; a tmux key must set TMUX_PANE=#{pane_id}")
			}
			return attach.Toggle(cmd.Context(), here)
		},
	}
}
