package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/terminal"
)

func newInboxCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "inbox",
		Short: "Show every agent, most urgent first, and go to one",
		Long: "Show every agent, most urgent first, with the selected one's last message and screen.\n\n" +
			"Enter or an agent's digit goes to it, / filters, x dismisses and q quits. In a tmux popup, going to an agent closes the inbox.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !hasScreen() {
				return errors.New("the inbox needs a terminal; `agent-hud sessions` prints the list")
			}
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			return hud.RunInbox(ctx, feed.FollowSessions(ctx), hud.InboxOptions{
				Display:     config.Load("").Display,
				Control:     control{},
				CloseOnJump: inPopup(),
			})
		},
	}
}

func inPopup() bool {
	here := terminal.Here()
	return here.Kind != "" && here.Pane == ""
}
