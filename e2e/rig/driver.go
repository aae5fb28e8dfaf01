//go:build e2e

package rig

import (
	"strings"
	"time"
)

// Driver is how a test works one kind of agent, so that one scenario can serve all.
type Driver struct {
	Name string
	// Add puts the agent on the PATH, answers its first-run dialogs in advance, and points it at the scripted model.
	Add func(*Rig)
	// Consent does what the agent asks of a user before it runs installed hooks. It is nil if nothing is asked.
	Consent func(*Rig)

	// Headless gives the arguments for one prompt with no screen and no permission prompts. Resume may be a session's id.
	Headless func(prompt, resume string) []string
	// Start enters a command line that starts the agent, with the flags that tests need, and waits until that takes input.
	Start func(p *Pane, line string)
	// Enter submits a prompt or a slash command.
	Enter func(p *Pane, text string)
	// Allow waits for the permission prompt, and says yes once.
	Allow func(p *Pane)
	// NewSession and Exit are slash commands.
	NewSession, Exit string

	// Shell runs a command. In a terminal `ls` needs no permission.
	Shell func(command string) Reply
	// Guarded runs a `touch` command, for which an agent in a terminal asks first. It is nil if the agent never asks.
	Guarded func(command string) Reply
	// Write creates a file, at an absolute path, with an editing tool, and Graph calls one of our graph tools.
	Write func(path, content string) Reply
	Graph func(tool string, input Input) Reply
}

// Drivers has one for each agent.
var Drivers = []Driver{
	claudeDriver,
	piDriver,
	Codex,
	OpenCode,
	Gemini,
}

// pressUntil repeats a key, since an agent may ignore one that comes just after a dialog has opened or a text was pasted.
func (p *Pane) pressUntil(key, what string, taken func() bool) {
	p.r.t.Helper()
	p.r.Eventually(what, func() bool {
		p.Press(key)
		return poll(2*time.Second, taken)
	})
}

// pressUntilGone answers the dialog that shows text.
func (p *Pane) pressUntilGone(key, text string) {
	p.r.t.Helper()
	p.Shows(text)
	p.pressUntil(key, key+" to be taken", func() bool { return !strings.Contains(p.Screen(), text) })
}
