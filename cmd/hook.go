package cmd

import (
	"github.com/spf13/cobra"

	"agent-hud/cmd/hookcmd"
)

// These two commands are here for the help. Main runs them before cobra sees the arguments.

func newHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Receive an event from an agent (agents call this)",
		Long:  "Receive an event from an agent. Agents call this through agent-hud-hook, which starts faster.",
		Run:   func(_ *cobra.Command, args []string) { hookcmd.Hook(args) },
	}
}

func newStatusLineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "statusline [-- COMMAND]",
		Short: "Record an agent's figures and print its status line (agents call this)",
		Run:   func(_ *cobra.Command, args []string) { hookcmd.StatusLine(args) },
	}
}
