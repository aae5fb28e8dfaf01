// Package cmd is the command line: flags and wiring, a file for each command.
// It may import any package.
package cmd

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agent-hud/session"
)

// Main runs the command that args name and returns its exit code.
func Main(args []string) int {
	root := &cobra.Command{
		Use:           "agent-hud",
		Short:         "A side pane for coding agents",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand()
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "agent-hud:", session.Plain(err.Error()))
		return 1
	}
	return 0
}
