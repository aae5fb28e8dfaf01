package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/history/report"
	"agent-hud/session/price"
)

func newReportCommand() *cobra.Command {
	var asJSON, asMarkdown bool
	cmd := &cobra.Command{
		Use:   "report [ID]",
		Short: "Break down a session's cost, tools and files",
		Long: "Break down a session's cost, tools and files.\n\n" +
			"ID is a session's id, the start of its id, or its name. The default is the agent beside you, or else the latest session in this directory.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			delayFirstCollection(sessionsHeapMiB)
			picker, _, err := pickNearest(cmd.Context(), append(args, "")[0])
			if err != nil {
				return err
			}
			breakdown, err := readReport(picker)
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), breakdown)
			}
			return breakdown.Write(cmd.OutOrStdout(), asMarkdown)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

// readReport takes the spending from the index where the session's transcript is gone.
func readReport(picker feed.Picker) (report.Report, error) {
	summary, err := readSummary(picker)
	if deleted, ok := errors.AsType[feed.DeletedError](err); ok {
		return report.OfIndex(deleted.Session, price.Load())
	} else if err != nil {
		return report.Report{}, err
	}
	if kept := feed.Kept(summary.ID); kept != nil {
		return report.OfJournal(summary, kept, price.Load())
	}
	return report.Of(summary), nil
}
