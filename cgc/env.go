package cgc

import (
	"slices"
	"strings"
)

// Env is an environment, as NAME=value entries of which the last wins.
type Env []string

// Get is the value of a variable, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
