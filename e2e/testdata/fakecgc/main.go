// Command fakecgc is package cgctest as a program.
package main

import (
	"os"

	"agent-hud/cgc/cgctest"
)

func main() { os.Exit(cgctest.Main(os.Args[1:])) }
