// Command agent-hud-hook is what agents call for hooks and the status line. It does the same as
// `agent-hud hook` and `agent-hud statusline`, and starts faster because it links little else.
package main

import (
	"fmt"
	"os"
	"slices"

	"agent-hud/cmd/hookcmd"
	"agent-hud/internal/binary"
	_ "agent-hud/internal/stack"
)

func main() {
	switch args := os.Args[1:]; {
	case hookcmd.Run(args):
	case slices.Equal(args, []string{"--version"}):
		fmt.Println("agent-hud-hook version", binary.Version())
	default:
		fmt.Fprintln(os.Stderr, "usage: agent-hud-hook hook HOST | statusline [-- COMMAND] | --version\nAgents call this program. The one for you is agent-hud.")
		os.Exit(1) // Not 2, which some agents take as an order to block the action.
	}
}
