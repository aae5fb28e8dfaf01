package cmd

import (
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agent-hud/history/usage"
	"agent-hud/host/all"
	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/session/price"
)

func newHistoryCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "history [WORDS]",
		Short: "Find past sessions, each with the command that resumes it",
		Long: "List past sessions, newest first, each with the command that resumes it. " +
			"With WORDS, list only the sessions that have every word in their name, path, branch or first prompt.",
		Example:           "  agent-hud history\n  agent-hud history shop rounding",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			delayFirstCollection(historyHeapMiB)
			defer warnOfDamage()
			prices := price.Load()
			if err := updateIndex(cmd.Context(), prices); err != nil {
				return err
			}
			found, err := usage.Search(strings.Join(words, " "), all.Hosts(), prices)
			switch out := cmd.OutOrStdout(); {
			case err != nil:
				return err
			case asJSON:
				return writeJSON(out, found)
			case len(found) == 0:
				return printNothingFound(out, "No session has all those words in its name, path, branch or first prompt.", true)
			default:
				_, height, _ := term.GetSize(os.Stdout.Fd())
				return hud.PrintHistory(out, found, hud.Options{Display: config.Load("").Display}, outputWidth(), height, time.Now())
			}
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
