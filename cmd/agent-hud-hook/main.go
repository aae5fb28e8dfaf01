// Command agent-hud-hook is what agents call for hooks and the status line. It does the same as
// `agent-hud hook` and `agent-hud statusline`, and starts faster because it links little else.
package main

import (
	"fmt"
	"os"
	"slices"

	"agent-hud/cmd/hookcmd"
	"agent-hud/internal/binary"
)

func main() {
	growStack(0)
	switch args := os.Args[1:]; {
	case hookcmd.Run(args):
	case slices.Equal(args, []string{"--version"}):
		fmt.Println("agent-hud-hook version", binary.Version())
	default:
		fmt.Fprintln(os.Stderr, "usage: agent-hud-hook hook HOST | statusline [-- COMMAND] | --version\nAgents call this program. The one for you is agent-hud.")
		os.Exit(1) // Not 2, which some agents take as an order to block the action.
	}
}

// growStack makes the runtime enlarge the stack once, while it is shallow. Doubling it several times
// from deep inside a call costs more, mostly in page faults.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0
	}
	var frame [16 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
