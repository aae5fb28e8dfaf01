// Package proptest sets up the property tests.
package proptest

import (
	"flag"
	"strconv"
)

// Seed makes them repeatable, unless the command line gives a seed.
func Seed() { setDefault("rapid.seed", 1) }

// Checks sets how many cases each tries, unless the command line does.
func Checks(count int) { setDefault("rapid.checks", count) }

func setDefault(name string, value int) {
	if f := flag.Lookup(name); f.Value.String() == f.DefValue {
		_ = f.Value.Set(strconv.Itoa(value))
	}
}
