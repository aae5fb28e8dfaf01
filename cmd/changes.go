package cmd

import (
	"fmt"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agent-hud/history/changes"
	"agent-hud/internal/store"
)

func newChangesCommand() *cobra.Command {
	var id string
	var turn int
	var asJSON, asPatch bool
	cmd := &cobra.Command{
		Use:   "changes",
		Short: "List the files that a session or one of its turns changed, or print a patch",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("turn") && turn < 1 {
				return fmt.Errorf("--turn %d: turns are counted from 1", turn)
			}
			delayFirstCollection(sessionsHeapMiB)
			picker, several, err := pickNearest(cmd.Context(), id)
			if err != nil {
				return err
			}
			summary, err := readSummary(picker)
			if err != nil {
				return err
			}
			set, err := changes.Of(cmd.Context(), summary, turn)
			if err != nil {
				return err
			}
			if several {
				fmt.Fprintf(cmd.ErrOrStderr(), "Several agents run here. These are the changes of %s session %s; --session picks another.\n", summary.Host, summary.ID)
			}
			if !asPatch && !picker.IsPast() {
				set.Callers, set.CallersTruncated, err = set.FindCallers(cmd.Context())
				store.Log("callers", err) // The files are still worth having.
			}
			switch out := cmd.OutOrStdout(); {
			case asJSON:
				return set.WriteJSON(out)
			case !asPatch:
				return set.WriteList(out)
			case term.IsTerminal(os.Stdout.Fd()):
				err = set.WriteShownPatch(cmd.Context(), out)
			default:
				err = set.Patch(cmd.Context(), out)
			}
			if err == nil && !set.Exact {
				fmt.Fprintln(cmd.ErrOrStderr(), "~ Not exact: this patch may lack some edits, or hold yours or another agent's.")
			}
			return err
		},
	}
	cmd.Flags().StringVar(&id, "session", "", "the session's `ID` or name (default: the agent beside you, else the latest in this directory)")
	cmd.Flags().IntVar(&turn, "turn", 0, "only turn `N`, as numbered by agent-hud report (default: the whole session)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asPatch, "patch", false, "print a patch for git apply")
	cmd.MarkFlagsMutuallyExclusive("json", "patch")
	return cmd
}
