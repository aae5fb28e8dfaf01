// Command agent-hud is a side pane for people who work with coding agents.
package main

import (
	"os"

	"agent-hud/cmd"
	_ "agent-hud/internal/sqlite/engine" // Here, so that few test programs link it.
	_ "agent-hud/internal/stack"
)

func main() { os.Exit(cmd.Main(os.Args[1:])) }
