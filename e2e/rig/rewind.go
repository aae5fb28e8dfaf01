//go:build e2e

package rig

import (
	"strings"
	"time"
)

// Rewind takes back the last prompt and its turn with Esc Esc, and clears the input box.
func (c *Claude) Rewind(prompt string) {
	c.r.t.Helper()
	// A dialog that has just opened ignores keys.
	pressUntil := func(key string, holds func(screen string) bool) {
		c.r.t.Helper()
		c.r.Eventually("the rewind to take "+key, func() bool {
			c.Press(key)
			return poll(2*time.Second, func() bool { return holds(c.Screen()) })
		})
	}
	c.r.Eventually("the list of prompts", func() bool {
		c.Press("Escape", "Escape")
		return poll(2*time.Second, func() bool { return strings.Contains(c.Screen(), "❯ (current)") })
	})
	pressUntil("Up", func(screen string) bool { return !strings.Contains(screen, "❯ (current)") })
	pressUntil("Enter", func(screen string) bool { return strings.Contains(screen, "Restore conversation") })
	pressUntil("Enter", func(screen string) bool { return !strings.Contains(screen, "Restore conversation") })
	c.awaitInput(prompt, true)
	c.Press("C-u")
	c.awaitInput(prompt, false)
}
