package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/history/report"
	"agent-hud/session"
)

func newReportCommand() *cobra.Command {
	var asJSON, asMarkdown bool
	cmd := &cobra.Command{
		Use:   "report [ID]",
		Short: "Account for a session's cost, tools and files",
		Long:  "Account for a session's cost, tools and files. With no ID, it is the latest in this directory.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			summary, err := pickSummary(append(args, "")[0])
			if err != nil {
				return err
			}
			account := report.Of(summary)
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), account)
			}
			return account.Write(cmd.OutOrStdout(), asMarkdown)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

// pickSummary reads the session with this id, or if id is empty the latest in the current workspace.
func pickSummary(id string) (session.Summary, error) {
	picker, err := pick(id, feed.Latest)
	if err != nil {
		return session.Summary{}, err
	}
	summary, err := feed.Summary(picker)
	if err == nil && summary.ID == "" {
		err = errors.New("no agent has run in this directory; `agent-hud sessions --json` has the ids of live ones")
	}
	return summary, err
}
