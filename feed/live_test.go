package feed_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/fifo"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

func phase(want session.Phase) (string, func(feed.Snapshot) bool) {
	return string(want), func(s feed.Snapshot) bool { return s.Session.Phase == want }
}

func calls(n int) (string, func(feed.Snapshot) bool) {
	return "the calls", func(s feed.Snapshot) bool { return s.Session.Tools.Total() == n }
}

func TestPaneWaitsForAnAgentAndFollowsItToItsDeath(t *testing.T) {
	a := newAgent(t)
	p := follow(t, feed.Newest(a.root))
	p.await(phase(session.Connecting))
	a.start()
	p.await(phase(session.Idle))

	a.hook("UserPromptSubmit", object{"prompt": "go"})
	a.hook("PreToolUse", runMake("t1"))
	a.hook("PermissionRequest", runMake(""))
	equal(t, "reason", p.await(phase(session.Waiting)).Session.Reason, "allow Bash: make")

	a.report("busy", "")
	equal(t, "running", p.await(phase(session.Active)).Session.Tools.Running, 1)

	a.kill()
	equal(t, "running", p.await(phase(session.Ended)).Session.Tools.Running, 0)
}

func TestDialogThatThePersonOpenedIsNoQuestion(t *testing.T) {
	a := newAgent(t).start()
	a.report("waiting", "dialog open")
	equal(t, "phase", a.snapshot().Session.Phase, session.Idle)
}

func TestADialogEndsACommandButHoldsUpATurn(t *testing.T) {
	for want, inTurn := range map[session.Phase]bool{session.Idle: false, session.Waiting: true} {
		a := newAgent(t).start()
		if inTurn {
			a.typePrompt("go")
		}
		a.report("busy", "")
		pane := follow(t, feed.Newest(a.root))
		pane.await("work", func(s feed.Snapshot) bool { return s.Session.Phase == session.Active && !s.Loading })
		a.report("waiting", "dialog open")
		a.reply("m1", sonnet, usage(100, 0, 0, 1))
		snap := pane.await("the reply", func(s feed.Snapshot) bool { return s.Session.Context.Tokens != nil && s.Session.Phase == want })
		equal(t, "reason", snap.Session.Reason, map[session.Phase]string{session.Waiting: "a dialog is open"}[want])
	}
}

func TestClearResetsTheSessionAndKeepsTheWorkspace(t *testing.T) {
	a := newAgent(t)
	check(t, exec.Command("git", "init", "-q", "-b", "trunk", a.root).Run())
	a.start()
	p := follow(t, feed.Newest(a.root))
	a.hook("PreToolUse", runMake("t1"))
	a.hook("SubagentStart", object{"agent_id": "a1", "agent_type": "Explore"})
	a.hook("PostToolUse", object{"tool_name": "TodoWrite", "tool_use_id": "t2", "tool_input": object{"todos": []object{{"content": "x", "status": "pending"}}}})
	a.reply("m1", sonnet, usage(5, 0, 0, 5))
	a.log(object{"type": "attachment", "attachment": object{"type": "deferred_tools_delta", "addedNames": []string{"mcp__notes__find"}}})
	a.report("busy", "")
	p.await("the first session", func(s feed.Snapshot) bool {
		return len(s.MCP)*len(s.Session.Agents)*len(s.Session.Todos) == 1 && s.Git != nil
	})

	// A neighbour is newer, and the host's file still names the old session.
	neighbour := a.another("s9")
	neighbour.clock = a.clock.Add(100)
	a.clear("s2")
	neighbour.start().reply("m9", sonnet, usage(9, 0, 0, 9))

	got := p.await("the new session", func(s feed.Snapshot) bool {
		if s.Session.ID == "s9" {
			t.Fatal("moved to the neighbour")
		}
		return s.Session.ID == "s2" && s.Session.Phase == session.Idle
	})
	equal(t, "calls and tokens", got.Session.Tools.Total()+got.Session.Usage.Total(), 0)
	equal(t, "agents and todos", len(got.Session.Agents)+len(got.Session.Todos), 0)
	equal(t, "announced", got.SwitchedAt.IsZero(), false)
	equal(t, "branch", got.Git.Branch, "trunk")
	equal(t, "servers", got.MCP, []session.Server{{Name: "notes", State: "connected"}})

	a.hook("SessionEnd", object{"reason": "resume"})
	a.id = "s1"
	a.hook("SessionStart", object{"source": "resume"})
	p.await("the history", func(s feed.Snapshot) bool { return s.Session.Usage.Total() == 10 && s.Session.Phase == session.Idle })
}

func TestAChangeOfSessionThatNoHookToldOfLeavesThePaneUnsure(t *testing.T) {
	a := newAgent(t).start()
	a.clear("s2")
	p := follow(t, feed.Newest(a.root))
	p.await(phase(session.Idle))

	a.id = "s1"
	a.report("busy", "")
	equal(t, "warnings while the host's file lags", len(snapshotOf("s2").Warnings), 0)

	a.another("s9").start()
	a.id = "s3"
	a.report("busy", "")
	got := p.await("doubt", func(s feed.Snapshot) bool { return len(s.Warnings) > 0 })
	equal(t, "warning", got.Warnings[0].Cause, "Unsure: the agent may have left this session")
	equal(t, "session", got.Session.ID, "s2")

	a.id = "s2"
	a.report("idle", "")
	p.await("certainty", func(s feed.Snapshot) bool { return len(s.Warnings) == 0 })
}

func TestDeletedFIFOAndDirectoryRecover(t *testing.T) {
	a := newAgent(t).start()
	p := follow(t, feed.Newest(a.root))
	p.await(phase(session.Idle))
	for i, path := range []string{fifo.ForSession("s1").Pipe(), registry.Dir("s1")} {
		check(t, os.RemoveAll(path))
		p.await("reconnecting", func(s feed.Snapshot) bool { return s.Reconnecting })
		a.hook("PreToolUse", runMake(path))
		p.await("recovery", func(s feed.Snapshot) bool { return !s.Reconnecting && s.Session.Tools.Total() == i+1 })
	}
}

func TestTwoPanesOnOneSessionBothSeeAll(t *testing.T) {
	a := newAgent(t).start()
	panes := []*pane{follow(t, feed.Newest(a.root)), follow(t, feed.Newest(a.root))}
	for i, id := range []string{"t1", "t2", "t3"} {
		a.hook("PreToolUse", runMake(id))
		for _, p := range panes {
			p.await(calls(i + 1))
		}
	}
}

func TestSecondAccountIsFoundThroughTheAgentsEnvironment(t *testing.T) {
	a := newAgent(t)
	a.write(".claude.json", `{"mcpServers":{"decoy":{}}}`)
	a.write("work/.claude.json", `{"mcpServers":{"work":{}}}`)
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(a.home, "work"))
	a.start()
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	equal(t, "servers", a.snapshot().MCP, []session.Server{{Name: "work", State: "configured"}})
}

func TestGitFollowsAnEditorAndLeavesTheIndexAlone(t *testing.T) {
	a := newAgent(t)
	a.write("店 shop/pkg/a.go", "package a\n")
	git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm first")
	git.Dir = a.root
	check(t, git.Run())
	index := filepath.Join(a.root, ".git", "index")
	before := must(os.Stat(index))

	p := follow(t, feed.Newest(a.root))
	changed := func(n int) (string, func(feed.Snapshot) bool) {
		return "the count", func(s feed.Snapshot) bool { return s.Git != nil && s.Git.Changed == n }
	}
	p.await(changed(0))
	a.write("店 shop/pkg/a.go", "package b\n")
	p.await(changed(1))
	a.write("店 shop/pkg/a.go", "package a\n")
	p.await(changed(0))
	equal(t, "the index is the same file", os.SameFile(before, must(os.Stat(index))), true)
}

func TestPaneFollowsTheAgentIntoAWorktree(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, usage(10, 0, 0, 0))
	p := follow(t, feed.Newest(a.root))
	p.await("the first reply", func(s feed.Snapshot) bool { return s.Session.Usage.Input == 10 })

	worktree := filepath.Join(a.home, "feature")
	check(t, os.Mkdir(worktree, 0o700))
	before := a.transcript()
	a.home = worktree
	check(t, os.Rename(filepath.Dir(before), filepath.Dir(a.transcript())))
	a.hook("PostToolUse", object{"tool_name": "EnterWorktree", "tool_use_id": "t1", "cwd": worktree})
	a.reply("m2", sonnet, usage(20, 0, 0, 0))
	p.await("both replies", func(s feed.Snapshot) bool { return s.Session.Usage.Input == 30 && s.Session.Cwd == worktree })
}

func TestAClockThatIsSetBackFreezesNothing(t *testing.T) {
	a := newAgent(t)
	a.clock = time.Now().Add(time.Hour)
	p := follow(t, feed.Newest(a.start().root))
	a.hook("UserPromptSubmit")
	a.use("t1", "Bash", nil)
	a.reply("m1", sonnet, usage(100, 0, 0, 1))
	a.report("busy", "")
	a.hook("PreToolUse", runMake("t1"))
	p.await("the work", func(s feed.Snapshot) bool { return s.Session.Usage.Input == 100 })

	a.clock = time.Now().Add(-time.Minute)
	a.hook("PostToolUse", runMake("t1"))
	a.reply("m2", sonnet, usage(200, 0, 0, 1))
	a.hook("Stop")
	a.report("idle", "")
	for _, snap := range []feed.Snapshot{p.await("its end", func(s feed.Snapshot) bool { return s.Session.Phase == session.Idle && s.Session.Usage.Input == 300 }), a.snapshot()} {
		got := snap.Session
		equal(t, "state", []any{got.Phase, got.Prompts, *got.Context.Tokens, got.Tools.Total()}, []any{session.Idle, 1, 200, 1})
	}
}

func TestASecondProcessOnASessionDoesNotEndIt(t *testing.T) {
	for _, attended := range []string{"0", "1"} {
		a := newAgent(t).start()
		visitor := a.another("s1")
		visitor.clock = a.clock
		t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", attended)
		visitor.hook("SessionStart", object{"source": "resume"})
		visitor.hook("SessionEnd", object{"reason": "other"})
		visitor.kill()
		if attended == "0" {
			equal(t, "after a headless visit", a.snapshot().Session.Phase, session.Idle)
		}
		a.clock = visitor.clock
		a.hook("UserPromptSubmit", object{"prompt": "go on"})
		equal(t, "at the next prompt", a.snapshot().Session.Phase, session.Active)
		equal(t, "live sessions", len(feed.Sessions()), 1)
	}
}

func TestAWarningAboutASettingClearsWhenItIsFixed(t *testing.T) {
	a := newAgent(t).start()
	a.write(".config/agent-hud/config.toml", "[pane]\nwidth = 3\n")
	p := follow(t, feed.Newest(a.root))
	p.await("the warning", func(s feed.Snapshot) bool { return len(s.Warnings) == 1 && s.Session.Phase == session.Idle })
	a.write(".config/agent-hud/config.toml", "[pane]\nwidth = 30\n")
	p.await("no warning", func(s feed.Snapshot) bool { return len(s.Warnings) == 0 })
}

func TestAPaneSeesEscapeAtOnceAndAQuietToolAsRunning(t *testing.T) {
	a := newAgent(t).start() // Its clock is an hour behind.
	p := follow(t, feed.Newest(a.root))
	a.use("t1", "Bash", object{"command": "sleep 6000"})
	p.await("the tool", func(s feed.Snapshot) bool { return s.Session.Tools.Running == 1 })
	a.log(object{"type": "user", "message": object{"content": "[Request interrupted by user for tool use]"}})
	equal(t, "reason", p.await(phase(session.Idle)).Session.Reason, "interrupted")
}
