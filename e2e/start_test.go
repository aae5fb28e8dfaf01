//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
	"agent-hud/internal/shell"
)

func TestDemoNeedsNothingElse(t *testing.T) {
	t.Parallel()
	r := rig.New(t)

	term := r.Terminal()
	term.Run("clear; PATH= " + shell.Join(rig.Binary()) + " demo; echo status $?")
	term.Shows("demo", "working", "4 need you", "npm publish", "Keep the v1 routes as aliases?")
	term.Press("q")
	term.Shows("status 0")

	if files := r.StateFiles(); len(files) > 0 {
		t.Errorf("the demo wrote to the real state directory: %v", files)
	}
	if left, _ := filepath.Glob(filepath.Join(r.Temp, "agent-hud*")); len(left) > 0 {
		t.Errorf("the demo left %v behind", left)
	}
}

func TestRunOutsideTmuxOpensIt(t *testing.T) {
	t.Parallel()
	r := rig.New(t)

	// To the product this pane is a plain terminal, so its screen shows the whole of the new tmux.
	term := r.Terminal()
	term.Run("clear; env -u TMUX -u TMUX_PANE agent-hud run claude --permission-mode acceptEdits; echo status $?")
	term.Shows("accept edits on", "idle")

	r.Model.On("read it", read(r, "README.md"), rig.Say("It is short."))
	term.Type("read it")
	term.Shows("read it")
	term.Press("Enter")
	term.Shows("It is short.", "Tools", "README.md")

	// With no shell to return to, a suspended agent would be stuck.
	term.Press("C-z")
	term.Type("/exit")
	term.Shows("/exit")
	term.Press("Enter")
	term.Shows("--resume", "status 0")

	term.Run("clear; env -u TMUX -u TMUX_PANE agent-hud run claude --bogus; echo status $?")
	term.Shows("unknown option", "status 1")
}

func TestOurTmuxOutlivesItsAgentWhileTheUserHasAnotherWindow(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(filepath.Join(r.Home, ".bash_profile"), "PS1='second$ '")
	term := r.Terminal()
	term.Run("clear; env -u TMUX -u TMUX_PANE agent-hud run claude; echo status $?")
	term.Shows("idle")
	term.Press("C-b", "c")
	term.Shows("second$", "1:bash*")
	term.Press("C-b", "0")
	term.Shows("idle")
	term.Type("/exit")
	term.Shows("/exit")
	term.Press("Enter")
	term.Shows("second$")
	term.Run("exit")
	term.Shows("status 0")
	r.Eventually("its socket to be removed", func() bool {
		left, _ := filepath.Glob(filepath.Join(r.Temp, "agent-hud-*"))
		return len(left) == 0
	})
}

func TestClosingTheTerminalEndsTheAgentInOurTmux(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Terminal() // keeps the outer server alive
	term := r.Terminal()
	term.Run("clear; env -u TMUX -u TMUX_PANE agent-hud run claude")
	term.Shows("idle")
	r.Eventually("our key to work, once it is bound", func() bool {
		defer term.Press("C-b", "g") // A key clears the last one's message.
		return strings.Contains(term.Screen(), "no agent needs you")
	})
	r.Tmux("kill-pane", "-t", term.ID)
	r.Eventually("the agent, its pane and their tmux are gone", func() bool {
		return !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool { return strings.Contains(strings.Join(p.Args, " "), "agent-hud") })
	})
}

func TestPaneFollowsTheAgentIntoAWorktree(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude("--allowedTools EnterWorktree")
	hud := claude.Beside()
	moved := r.Latch()
	write := rig.Call("Write", rig.Input{"file_path": r.Path(".claude/worktrees/feat/new.py"), "content": "x = 1\n"})
	claude.Begin("branch off", rig.Call("EnterWorktree", rig.Input{"name": "feat"}), write.After(moved), rig.Say("Branched."))
	r.Eventually("a snapshot of the worktree", func() bool {
		turns, _ := os.ReadFile(filepath.Join(r.State, "sessions", claude.SessionID(), "changes/turns.json"))
		return strings.Contains(string(turns), "worktrees/feat")
	})
	moved.Open()
	hud.Shows("Branched.", "+ new.py")
	claude.Begin("go on", rig.Say("Fine.").Using(rig.Usage{Input: 90_000, Output: 10}))
	hud.Shows("90k", "worktree-feat")
}

func TestNoScreenIsDrawnIntoAPipe(t *testing.T) {
	t.Parallel()
	term := rig.New(t).Terminal()
	term.Run("clear; agent-hud | cat; agent-hud inbox | cat; agent-hud demo | cat")
	term.Shows("the pane needs a terminal", "the inbox needs a terminal", "the demo needs a terminal")
}

func TestPaneStartedByHandWaitsForAnAgent(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	hud := r.Terminal()
	hud.Run("agent-hud")
	hud.Shows("shop", "main")

	r.Claude().Ask("read it", read(r, "README.md"))
	hud.Shows("idle", "README.md")
}

// The tmux server has neither variable, and the pane starts with the server's environment.
func TestPaneGetsTheAgentsOwnDirectories(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	state := filepath.Join(r.Home, `状態 "#{pane_id}" $HOME;`)
	claude := r.Terminal().Claude(shell.Join("env", "AGENT_HUD_HOME="+state, "CLAUDE_CONFIG_DIR="+r.SecondAccount(), "agent-hud", "run", "claude"))
	hud := claude.Beside()

	// Tokens come from the account's transcript, and an approval only from its record of live sessions.
	claude.Begin("run the slow one", rig.Bash(r.Latch().Command()))
	hud.Shows("needs you", "13k")
	claude.Answer("Enter")
	hud.Shows("working")
	if files := r.StateFiles(); len(files) > 0 {
		t.Errorf("the default state directory was used: %v", files)
	}
}

// As after `go run . run claude`, whose binary is temporary. The card sends the agent to `agent-hud cgc`.
func TestAgentFindsAgentHUDThatIsNotOnThePath(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Unlink("agent-hud")
	temporary := filepath.Join(r.Temp, "built")
	r.Run("cp", rig.Binary(), temporary)
	claude := r.Terminal().Claude(temporary + " run claude --allowedTools Bash")
	r.Run("rm", temporary)

	claude.Ask("look at yourself", rig.Bash("agent-hud status --json"))
	if r.Model.RequestsFor("look at yourself")[1].Count(`"compactions"`) == 0 {
		t.Error("the agent's shell did not run agent-hud")
	}
	claude.Beside().Shows("idle", "agent-hud status")
}

func TestHeadlessAgentOpensNoPane(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Model.On("read it", read(r, "README.md"), rig.Say("It is short."))

	term := r.Terminal()
	term.Run("agent-hud run claude -p 'read it'; echo status $?")
	term.Shows("It is short.", "status 0")

	wantPanes(t, r, 1)
	r.Reports(rig.Fields{"session.phase": "ended", "session.tools.calls.Read": 1}, "--session", r.Model.Requests()[0].Session)
}

func TestNestedAgentLeavesThePaneAlone(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("agent-hud", "install", "claude")
	claude := r.Terminal().Claude("claude --allowedTools Bash")
	hud := claude.Beside()

	r.Write("inner.txt", "")
	r.Model.On("inner job", read(r, "inner.txt"), rig.Say("Inner done."))
	claude.Ask("start another", read(r, "README.md"), rig.Bash("claude -p 'inner job' </dev/null"))

	if len(r.Model.RequestsFor("inner job")) == 0 {
		t.Fatal("the nested agent never ran")
	}
	hud.Shows("idle", "README.md", "claude -p")
	hud.Lacks("inner.txt")
	wantPanes(t, r, 2)
}

func read(r *rig.Rig, path string) rig.Reply {
	return rig.Call("Read", rig.Input{"file_path": r.Path(path)})
}

// wantPanes holds only after a hook that could open a pane has returned, as it has once a reply is on screen.
func wantPanes(t *testing.T, r *rig.Rig, want int) {
	t.Helper()
	if got := len(r.Panes()); got != want {
		t.Fatalf("tmux has %d panes, want %d", got, want)
	}
}
