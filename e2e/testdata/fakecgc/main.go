// Command fakecgc is package fakecgc as a program.
package main

import (
	"os"

	"agent-hud/internal/fakecgc"
)

func main() { os.Exit(fakecgc.Main(os.Args[1:])) }
