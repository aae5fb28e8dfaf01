//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func listedPrompts(r *rig.Rig) string {
	return gjson.Get(r.Run("agent-hud", "sessions", "--json"), "#.prompt|@ugly").Raw
}

// openInBackground opens the session from Claude Code's list. Now and then Claude Code draws only a part of it, until
// the window is resized.
func openInBackground(r *rig.Rig, c *rig.Claude) {
	c.Press("Enter")
	c.Lacks("describe a task")
	c.Shows("accept edits on")
	drawn := time.Now()
	r.Eventually("the history", func() bool {
		if time.Since(drawn) > 3*time.Second {
			r.Tmux("resize-window", "-t", c.ID, "-R")
			drawn = time.Now()
		}
		return strings.Contains(c.Screen(), "Done: in front")
	})
}

func TestPaneFollowsASessionToTheBackground(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	c := r.Claude()
	defer func() { _, _ = r.Try("claude", "daemon", "stop", "--any") }()
	pane, first := c.Beside(), c.SessionID()
	c.Ask("in front")
	r.Reports(rig.Fields{"session.phase": "idle"})
	c.Press("Left")
	c.Shows("moved to the background")
	r.Reports(rig.Fields{"session.phase": "ended"}, "--session", first)
	pane.Lacks("Done: in front", "ended")
	openInBackground(r, c)
	pane.Shows("in front", "13k/~400k")
	c.Ask("behind")
	pane.Shows("› behind", "13k/400k")
	r.Eventually("one session", func() bool { return listedPrompts(r) == `["behind"]` })
}

func TestABackgroundSessionWithoutHooksPaysOnlyForItself(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	c := r.Terminal().Claude("claude")
	defer func() { _, _ = r.Try("claude", "daemon", "stop", "--any") }()
	c.Ask("in front")
	r.Reports(rig.Fields{"session.phase": "idle"})
	c.Press("Left")
	c.Shows("moved to the background")
	openInBackground(r, c)
	c.Ask("behind")
	r.Reports(rig.Fields{"session.prompt": "behind", "session.reply": "Done: behind", "session.prompts": 1, "session.usage.output": rig.DefaultUsage.Output})
	r.Reports(rig.Fields{"session.name": "in front"})
}

func TestPaneFollowsASessionToAnotherDirectory(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	next := filepath.Join(r.Home, "depot")
	r.Write(filepath.Join(next, "file"), "")
	r.Write("sub/file", "")
	c := r.Claude("--allowedTools Bash")
	pane, id := c.Beside(), c.SessionID()
	c.Ask("look around", rig.Bash("cd sub"))
	usage := 2 * rig.DefaultUsage.Output
	r.Reports(rig.Fields{"session.cwd": r.Workspace, "session.phase": "idle", "session.usage.output": usage})

	c.Enter("/cd " + next)
	c.Shows("❯ No")
	pane.Shows("idle")
	r.Eventually("the dialog to take Yes", func() bool {
		screen := c.Screen()
		if strings.Contains(screen, "❯ No") {
			c.Press("Down")
		} else if strings.Contains(screen, "❯ Yes") {
			c.Press("Enter")
		}
		return strings.Contains(screen, "Moved to")
	})
	pane.Shows("depot")
	r.Reports(rig.Fields{"session.cwd": next, "session.usage.output": usage}, "--session", id)

	c.Enter("/clear")
	r.Eventually("a new session", func() bool { return c.SessionID() != id })
	c.Ask("again")
	r.Reports(rig.Fields{"session.cwd": next, "session.prompt": "again"}, "--session", c.SessionID())
}

func TestAgentWithoutHooksIsListed(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	pane := r.Terminal()
	pane.Run("cd; agent-hud")
	c := r.Terminal().Claude("claude")
	latch := r.Latch()
	c.Begin("unwired", rig.Say("Finished").After(latch))
	pane.Shows("Sessions", "working")
	r.Reports(rig.Fields{"session.id": c.SessionID(), "session.phase": "active"})
	latch.Open()
	r.Reports(rig.Fields{"session.phase": "idle", "session.prompt": "unwired", "session.usage.output": rig.DefaultUsage.Output})

	r.Tmux("select-window", "-t", pane.ID)
	pane.Press("1")
	r.Eventually("the jump", func() bool { return c.Format("#{window_active}") == "1" })
	c.Exit()
	pane.Lacks("Sessions")
}
