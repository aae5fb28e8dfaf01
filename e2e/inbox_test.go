//go:build e2e

package e2e

import (
	"testing"

	"agent-hud/e2e/rig"
)

func TestTheInboxShowsWhoWaitsAndGoesThere(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	waiting, finished, inbox := r.Claude(), r.Claude(), r.Terminal()
	waiting.Begin("clean up", rig.Bash("make clean"))
	finished.Begin("say hello", rig.Say("Hello there."))
	inbox.Run("agent-hud inbox")
	inbox.Shows("2 need you", "make clean", "Hello there.")
	inbox.Press("g")
	inbox.Shows("Screen", "Do you want to proceed?")
	inbox.Press("j", "x")
	inbox.Shows("1 needs you")

	t.Log("In a popup, a jump closes it.")
	screen := r.Client()
	inbox.Press("q")
	screen.Lacks("Inbox")
	r.Tmux("bind-key", "-n", "F5", "display-popup", "-E", "-w", "90%", "-h", "90%", "agent-hud inbox")
	screen.Press("F5")
	screen.Shows("Inbox", "1 needs you")
	screen.Press("Enter")
	r.Eventually("the jump", func() bool { return waiting.Format("#{window_active}#{pane_active}") == "11" })
	screen.Lacks("Inbox")
	screen.Shows("Do you want to proceed?")
}
