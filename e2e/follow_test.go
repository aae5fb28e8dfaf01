//go:build e2e

package e2e

import (
	"testing"

	"agent-hud/e2e/rig"
)

func TestPaneFollowsTools(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1")
	claude := r.Claude("--allowedTools", "Bash")
	hud := claude.Beside()
	hud.Shows("idle", "shop", "main")
	if claude.Format("#{pane_active}") != "1" {
		t.Error("the pane took the focus")
	}

	slow := r.Latch()
	claude.Begin("tidy up",
		read(r, "README.md"),
		read(r, "missing.go"),
		rig.Call("TaskCreate", rig.Input{"subject": "Rename the shop", "description": "In the README"}),
		rig.Call("Edit", rig.Input{"file_path": r.Path("README.md"), "old_string": "# Shop", "new_string": "# Store\nOpen daily."}),
		rig.Bash(slow.Command()),
		rig.Say("Tidied.").Using(rig.Usage{Input: 1000, Output: 200, CacheRead: 99000}),
	)
	hud.Shows("working", "Bash", "missing.go", "Rename the shop")
	r.Reports(rig.Fields{"session.phase": "active", "session.tools.running": 1})

	slow.Open()
	hud.Shows("idle", "100k", "25%", "1 changed")
	each := rig.DefaultUsage
	r.Reports(rig.Fields{
		"session.id":               claude.SessionID(),
		"session.cwd":              r.Workspace,
		"session.prompts":          1,
		"session.context.tokens":   100000,
		"session.usage.input":      5*each.Input + 1000,
		"session.usage.output":     5*each.Output + 200,
		"session.usage.cache_read": 5*each.CacheRead + 99000,
		"session.tools.calls.Read": 2,
		"session.tools.failed":     1,
		"session.tools.running":    0,
		"session.files.0.path":     "README.md",
		"session.files.0.added":    2,
		"session.files.0.removed":  1,
		"session.todos.0.status":   "pending",
	})
}

func TestPaneFollowsABackgroundSubagent(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()

	slow := r.Latch()
	r.Model.On("Find the entry", read(r, "README.md"), rig.Say("Found it.").After(slow))
	claude.Ask("delegate", rig.Delegate("Find the entry"))

	// The main turn is over, yet work goes on.
	hud.Shows("working", "Agents", "Find the entry")
	r.Reports(rig.Fields{"session.phase": "active", "session.agents.0.status": "running", "session.tools.calls.Read": 1})

	slow.Open()
	claude.Shows("● OK") // the answer to the subagent's notification
	hud.Shows("idle")
	r.Reports(rig.Fields{
		"session.agents.#":        1,
		"session.agents.0.status": "done",
		"session.prompts":         1,
		"session.usage.output":    5 * rig.DefaultUsage.Output,
	})
}

// Auto mode finds that its check does not get through the scripted model's server, and asks what to do. No hook tells of that.
func TestADialogThatHoldsUpATurnNeedsYou(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := &rig.Claude{Pane: r.Terminal()}
	claude.Run("agent-hud run claude --permission-mode auto")
	claude.Shows("auto mode on")
	claude.Begin("deploy it", rig.Bash("sh -c 'echo deployed'"))
	claude.Shows("Auto mode can't check actions")
	claude.Beside().Shows("needs you", "a dialog is open")
}

func TestPaneFollowsPermissionsAndEsc(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()

	t.Log("An approval fires no hook, and the tool is still running.")
	slow := r.Latch()
	claude.Begin("run the slow one", rig.Bash(slow.Command()))
	claude.Shows(rig.PermissionDialog)
	hud.Shows("needs you")
	r.Reports(rig.Fields{"session.phase": "waiting"})
	claude.Answer("Enter")
	hud.Shows("working")
	hud.Lacks("needs you")
	r.Reports(rig.Fields{"session.phase": "active", "session.tools.running": 1})

	t.Log("Esc in a tool fires no Stop.")
	claude.Press("Escape")
	hud.Shows("idle")
	r.Reports(rig.Fields{"session.phase": "idle", "session.tools.running": 0, "session.tools.failed": 0})

	t.Log("A refusal is no failure.")
	claude.Begin("run it again", rig.Bash(slow.Command()))
	claude.Shows(rig.PermissionDialog)
	hud.Shows("needs you")
	claude.Answer("Escape")
	hud.Shows("idle")
	r.Reports(rig.Fields{"session.tools.calls.Bash": 2, "session.tools.running": 0, "session.tools.failed": 0})

	t.Log("Esc before the model has answered.")
	claude.Begin("think hard", rig.Say("Never seen.").After(slow))
	hud.Shows("working")
	claude.Press("Escape")
	hud.Shows("idle")
}

func TestOnePaneFollowsEverySession(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, name := range []string{"first.txt", "second.txt", "third.txt"} {
		r.Write(name, "text\n")
	}
	r.Commit()
	claude := r.Claude()
	hud := claude.Beside()
	process := hud.PID()

	claude.Ask("read the first", read(r, "first.txt"))
	hud.Shows("idle", "first.txt")
	first := claude.SessionID()

	t.Log("/clear resets the session and keeps git.")
	claude.Enter("/clear")
	hud.Shows("New session")
	hud.Lacks("first.txt")
	hud.Shows("idle", "main")
	claude.Ask("read the second", read(r, "second.txt"))
	hud.Shows("second.txt")
	r.Reports(rig.Fields{"session.id": claude.SessionID(), "session.prompts": 1, "session.tools.calls.Read": 1})

	t.Log("Three rapid /new end on the last.")
	for range 3 {
		claude.Enter("/new")
	}
	claude.Ask("read the third", read(r, "third.txt"))
	hud.Shows("idle", "third.txt")
	hud.Lacks("first.txt", "second.txt")

	t.Log("/resume brings the history back.")
	claude.Enter("/resume " + first)
	hud.Shows("idle", "first.txt")
	hud.Lacks("third.txt")
	r.Reports(rig.Fields{"session.id": first, "session.prompts": 1, "session.usage.output": 2 * rig.DefaultUsage.Output})

	t.Log("/compact is the same session, with an unknown context.")
	claude.Compact()
	r.Reports(rig.Fields{
		"session.id":             first,
		"session.phase":          "idle",
		"session.compactions":    1,
		"session.context.tokens": nil,
		"session.agents.#":       0,
		"session.usage.output":   3 * rig.DefaultUsage.Output,
	})
	claude.Begin("go on", rig.Say("Going on.").Using(rig.Usage{Input: 7000}))
	claude.Shows("Going on.")
	hud.Shows("idle", "first.txt")
	r.Reports(rig.Fields{"session.context.tokens": 7000, "session.prompts": 2})

	t.Log("After /exit the pane serves the next agent.")
	claude.Exit()
	hud.Shows("ended")
	claude = claude.Claude("agent-hud run claude")
	claude.Ask("read the second again", read(r, "second.txt"))
	hud.Shows("idle", "second.txt")

	t.Log("kill -9 fires no hook.")
	last := claude.SessionID()
	r.Kill(claude.PID)
	hud.Shows("ended")
	r.Reports(rig.Fields{"session.phase": "ended"}, "--session", last)

	wantPanes(t, r, 2)
	if hud.PID() != process {
		t.Errorf("the pane's process changed from %d to %d", process, hud.PID())
	}
}
