package cmd

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-hud/history/usage"
	"agent-hud/session/price"
)

func newUsageCommand() *cobra.Command {
	var by, since, until string
	var asJSON, asCSV bool
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Sum tokens and cost over all past sessions",
		Long: "Sum tokens and cost over all past sessions of every agent, in the local time zone.\n\n" +
			`A DATE is 2026-12-31, 2026-12, "dec 31", today, yesterday, monday, "last week", "this month", 7d or "3 days ago".`,
		Example: "  agent-hud usage --since 7d\n  agent-hud usage --by project --since 'last month' --until 'last month'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			grouping, err := usage.ParseGrouping(by)
			if err != nil {
				return fmt.Errorf("--by: %w", err)
			}
			days, err := usage.ParseRange(since, until, time.Now())
			if err != nil {
				return err
			}
			prices := price.Load()
			if err := updateIndex(cmd.Context(), prices); err != nil {
				return err
			}
			table, err := usage.Read(usage.Query{By: grouping, Days: days, Zone: time.Local}, prices)
			switch out := cmd.OutOrStdout(); {
			case err != nil:
				return err
			case asJSON:
				return writeJSON(out, table)
			default:
				return table.WriteCSV(out)
			}
		},
	}
	cmd.Flags().StringVar(&by, "by", string(usage.ByDay), "a row for each `GROUP`: "+strings.Join(usage.Groupings(), ", "))
	cmd.Flags().StringVar(&since, "since", "", "count from this `DATE`")
	cmd.Flags().StringVar(&until, "until", "", "count up to and including this `DATE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	_ = cmd.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(usage.Groupings(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
