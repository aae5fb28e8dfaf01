package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agent-hud/cmd/doctor"
	"agent-hud/session"
	"agent-hud/workspace"
)

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check each link from the agent to the pane and the graph, and name any fix",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := workspace.Current()
			if err != nil {
				return err
			}
			say := func(verdict doctor.Verdict, link, text string) {
				for line := range strings.Lines(session.Scrub(text)) {
					_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%-4s  %-8s  %s\n", verdict, link, strings.TrimSpace(line))
					verdict, link = "", ""
				}
			}
			failures := 0
			doctor.Examine(cmd.Context(), root, func(f doctor.Finding) {
				if say(f.Verdict, f.Link, f.Says); f.Fix != "" {
					say("", "", "→ "+f.Fix)
				}
				if f.Verdict == doctor.Broken {
					failures++
				}
			})
			if failures > 0 {
				return fmt.Errorf("%d of the checks failed", failures)
			}
			return nil
		},
	}
}
