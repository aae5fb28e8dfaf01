// Package cmd is the command line: flags and wiring, a file for each command.
package cmd

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agent-hud/cmd/hookcmd"
	"agent-hud/internal/binary"
	"agent-hud/session"
)

// Main runs the command that args name and returns its exit code.
func Main(args []string) int {
	if hookcmd.Run(args) {
		return 0
	}
	root := Root()
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "agent-hud:", session.StripControls(err.Error()))
		return 1
	}
	return 0
}

// Root is the tree of commands.
func Root() *cobra.Command {
	root := newPaneCommand()
	root.Version, root.SilenceUsage, root.SilenceErrors = binary.Version(), true, true
	root.AddCommand(
		newRunCommand(),
		newDemoCommand(),
		newInstallCommand(),
		newUninstallCommand(),
		newDoctorCommand(),
		newStatusCommand(),
		newSessionsCommand(),
		newInboxCommand(),
		newReportCommand(),
		newChangesCommand(),
		newUsageCommand(),
		newHistoryCommand(),
		newForgetCommand(),
		newNextCommand(),
		newTmuxCommand(),
		newStatusLineCommand(),
		newCgcCommand(),
		newMCPCommand(),
		newHookCommand(),
		newKeeperCommand(),
		newMonitorCommand(), newSeenCommand(), newScanCommand(),
		newUpkeepCommand(), newCatchUpCommand(),
		newGraphToolCommand(),
		newOpenCommand(),
		newToggleCommand(),
	)
	return root
}
