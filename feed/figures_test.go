package feed_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

func TestOneReplyOnSeveralLinesCountsOnce(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, usage(100, 0, 1000, 7), object{"type": "thinking"})
	a.reply("m1", sonnet, usage(100, 0, 1000, 50), object{"type": "text"})
	a.reply("m1", sonnet, usage(100, 0, 1000, 50), object{"type": "tool_use", "id": "t1", "name": "Read"})
	got := a.snapshot().Session
	equal(t, "usage", got.Usage, session.Usage{Input: 100, CacheRead: 1000, Output: 50})
	equal(t, "calls", got.Tools.Calls, map[string]int{"Read": 1})
}

func TestHourLongCacheWritesCostMore(t *testing.T) {
	a := newAgent(t).start()
	used := usage(0, 200_000, 0, 0)
	used["cache_creation"] = object{"ephemeral_5m_input_tokens": 100_000, "ephemeral_1h_input_tokens": 100_000}
	a.reply("m1", sonnet, used)
	equal(t, "cost", *a.snapshot().Session.Cost.USD, 0.975)
}

func TestUnknownModelShowsTokensAndNoPrice(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, usage(10, 0, 0, 1))
	a.reply("m2", "tomorrow-9", usage(20, 0, 0, 2))
	got := a.snapshot().Session
	equal(t, "tokens", got.Usage.Total(), 33)
	equal(t, "cost", got.Cost.USD, nil)
	equal(t, "window", got.Context.Window, nil)
}

func TestSyntheticReplyChangesNeitherContextNorModel(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, usage(0, 0, 90_000, 10))
	a.reply("e1", "<synthetic>", usage(0, 0, 0, 0))
	got := a.snapshot().Session
	equal(t, "model", got.Model, sonnet)
	equal(t, "context", *got.Context.Tokens, 90_000)
}

func TestContextIsMeasuredAgainstTheRightWindow(t *testing.T) {
	for name, c := range map[string]struct {
		model, settings string
		reported, used  int
		percent         *float64
		inferred        bool
	}{
		"the size reported":        {"claude-sonnet-4-6", `{}`, 1_000_000, 150_000, new(15.0), false},
		"a long model in settings": {"claude-sonnet-4-6", "\uFEFF{\r\n\"model\": \"Sonnet[1M]\"\r\n}", 0, 150_000, new(15.0), true},
		"more than the size":       {"claude-sonnet-4-6", `{}`, 200_000, 360_000, nil, false},
		"the model's tuned window": {"claude-opus-5-6", `{}`, 1_000_000, 88_000, new(22.0), true},
		"the setting":              {"claude-opus-5-6", `{"autoCompactWindow":500000}`, 1_000_000, 100_000, new(20.0), false},
		"a setting above the size": {sonnet, `{"autoCompactWindow":500000}`, 200_000, 100_000, new(50.0), false},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t).start()
			a.write(".claude/settings.json", c.settings)
			a.reply("m1", c.model, usage(0, 0, c.used, 10))
			a.hook("Stop", object{"model": c.model, "context_window": object{"context_window_size": c.reported}})
			got := a.snapshot().Session.Context
			equal(t, "tokens", *got.Tokens, c.used)
			equal(t, "percent", got.Percent, c.percent)
			equal(t, "inferred", got.Inferred, c.inferred)
		})
	}
}

func TestContextIsUnknownFromCompactionToReply(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, usage(0, 0, 90_000, 10))
	a.hook("SessionStart", object{"source": "compact", "agent_id": "a1"})
	equal(t, "after a subagent's compaction", *a.snapshot().Session.Context.Tokens, 90_000)
	a.hook("SessionStart", object{"source": "compact"})
	equal(t, "after compaction", a.snapshot().Session.Context.Tokens, nil)
	a.reply("m2", sonnet, usage(0, 0, 14_000, 10))
	equal(t, "after a reply", *a.snapshot().Session.Context.Tokens, 14_000)
	equal(t, "compactions", a.snapshot().Session.Compactions, 1)
}

func TestBackgroundAgentRunsUntilItsNotification(t *testing.T) {
	for _, tool := range []string{"Agent", "Task"} {
		a := newAgent(t).start()
		a.use("t1", tool, object{"run_in_background": true})
		a.use("t2", tool, object{"run_in_background": true})
		launched := a.clock
		a.result("t1", nil)
		a.result("t2", nil)
		statuses := func() (s []session.AgentStatus) {
			for _, agent := range a.snapshot().Session.Agents {
				s = append(s, agent.Status)
			}
			return s
		}
		equal(t, "at launch", statuses(), []session.AgentStatus{"running", "running"})

		a.clock = launched.Add(59 * time.Second)
		a.log(object{"type": "queue-operation", "content": "<task-notification><tool-use-id>t2</tool-use-id><status>completed</status>"})
		equal(t, "after the news", statuses(), []session.AgentStatus{"running", "done"})
		got := a.snapshot().Session
		equal(t, "time taken", got.Agents[1].Ended.Sub(got.Agents[1].Started), time.Minute)
		equal(t, "phase", got.Phase, session.Active)
	}
}

func TestEscapeEndsTheTurnWithNoHook(t *testing.T) {
	a := newAgent(t).start()
	a.use("t1", "Bash", object{"command": "sleep 600"})
	equal(t, "a quiet tool", a.snapshot().Session.Tools.Running, 1)

	a.result("t1", "User rejected tool use", object{"is_error": true, "content": "The user doesn't want to proceed"})
	a.log(object{"type": "user", "message": object{"content": []object{{"type": "text", "text": "[Request interrupted by user for tool use]"}}}})
	got := a.snapshot().Session
	equal(t, "phase", string(got.Phase)+" "+got.Reason, "idle interrupted")
	equal(t, "running and failed", got.Tools.Running+got.Tools.Failed, 0)
}

func TestTodoIDsComeFromResults(t *testing.T) {
	a := newAgent(t).start()
	for id, subject := range map[string]string{"7": "parse", "8": "draw"} {
		a.use("c"+id, "TaskCreate", object{"subject": subject})
		a.result("c"+id, object{"task": object{"id": id}})
	}
	for id, status := range map[string]string{"7": "completed", "8": "in_progress"} {
		a.use("u"+id, "TaskUpdate", object{"taskId": id, "status": status})
		a.result("u"+id, object{"success": true})
	}
	equal(t, "todos", a.snapshot().Session.Todos, []session.Todo{
		{ID: "7", Text: "parse", Status: "completed"}, {ID: "8", Text: "draw", Status: "in_progress"},
	})
}

func TestFileReachedThroughALinkIsOneFile(t *testing.T) {
	a := newAgent(t).start()
	link := filepath.Join(a.home, "link")
	check(t, os.Symlink(a.root, link))
	for _, dir := range []string{a.root, link} {
		a.hook("PostToolUse", object{"tool_name": "Write", "tool_use_id": dir,
			"tool_response": object{"type": "create", "filePath": dir + "/a b.go", "content": "x\r\ny"}})
	}
	equal(t, "files", a.snapshot().Session.Files, []session.File{{Path: "a b.go", At: a.clock.UTC(), Added: 4}})
}

func TestTranscriptTextIsScrubbed(t *testing.T) {
	const dirty = "curl -H 'Authorization: Bearer hunter2hunter2' \x1b]2;owned\a\x1b[2Jhost"
	a := newAgent(t).start()
	a.log(object{"type": "user", "message": object{"content": dirty}})
	a.use("t1", "Bash", object{"command": dirty})
	snap := a.snapshot()
	equal(t, "command", snap.Session.Tools.Recent[0].Text, "curl -H 'Authorization: Bearer •••' host")
	if text := string(must(json.Marshal(snap))); strings.Contains(text, "hunter2") || strings.Contains(text, `\u001b`) {
		t.Errorf("the JSON leaks: %s", text)
	}
}

func TestAPaneTakesUpANewWindowAtTheNextPrompt(t *testing.T) {
	a := newAgent(t).start()
	b := a.another("b").start()
	a.reply("m1", "claude-opus-5-6", usage(100_000, 0, 0, 0))
	b.reply("m2", "claude-opus-5-6", usage(100_000, 0, 0, 0))
	p := follow(t, feed.Session(must(registry.Load(a.id))))
	bothAt := func(percent float64) func(feed.Snapshot) bool {
		is := func(s session.Summary) bool { return s.Context.Percent != nil && *s.Context.Percent == percent }
		return func(s feed.Snapshot) bool { return is(s.Session) && len(s.Others) == 1 && is(s.Others[0]) }
	}
	p.await("the default window", bothAt(25))
	a.write(".claude/settings.json", `{"autoCompactWindow":500000}`)
	a.hook("UserPromptSubmit", object{"prompt": "Go on"})
	b.hook("UserPromptSubmit", object{"prompt": "Go on"})
	p.await("the larger window", bothAt(20))
}
