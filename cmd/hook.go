package cmd

import (
	"github.com/spf13/cobra"

	"agent-hud/cmd/hookcmd"
)

// These two commands are here for the help. Main runs them before cobra sees the arguments.

func newHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Take one event from an agent (agents call this)",
		Long:  "Take one event from an agent. Agents call this through agent-hud-hook, which starts faster.",
		Run:   func(_ *cobra.Command, args []string) { hookcmd.Hook(args) },
	}
}

func newStatusLineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "statusline [-- COMMAND]",
		Short: "Take an agent's own figures, then run your status line or print ours",
		Run:   func(_ *cobra.Command, args []string) { hookcmd.StatusLine(args) },
	}
}
