package cmd

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-hud/history/index"
	"agent-hud/history/usage"
	"agent-hud/host/all"
	"agent-hud/hud"
	"agent-hud/internal/config"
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
			delayFirstCollection(historyHeapMiB)
			defer warnOfDamage()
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
			case asCSV:
				return table.WriteCSV(out)
			default:
				return printUsage(out, table)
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

func printUsage(w io.Writer, table usage.Table) error {
	if len(table.Rows) == 0 {
		return printNothingFound(w, "Nothing was used in those days.", table.Days != usage.Days{})
	}
	if table.By == usage.ByProject || table.By == usage.BySession {
		sessions, err := index.Sessions()
		if err != nil {
			return err
		}
		table.Shorten(sessions)
	}
	return hud.PrintUsage(w, table, hud.Options{Display: config.Load("").Display}, outputWidth())
}

// printNothingFound prints noMatch if a filter left nothing of the history, and otherwise says that there is none.
func printNothingFound(w io.Writer, noMatch string, filtered bool) error {
	sessions, err := index.Sessions()
	switch {
	case err != nil:
	case len(sessions) == 0:
		_, err = fmt.Fprintf(w, "No past session of %s was found. Once you have used one, it is counted here, with nothing to install.\n"+
			"If yours keeps its records in another directory, run this with the variable that names it, such as CLAUDE_CONFIG_DIR.\n", all.Choice())
	case filtered:
		_, err = fmt.Fprintln(w, noMatch)
	default:
		_, err = fmt.Fprintln(w, "No session has used any tokens yet.")
	}
	return err
}
