package feed_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/feed"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

func (a *agent) addTask(id string) {
	a.use("create"+id, "TaskCreate", object{"subject": "task " + id})
	a.result("create"+id, object{"task": object{"id": id}})
	a.write(".claude/tasks/s1/"+id+".json", "{}")
}

func TestAClearedPlanIsGone(t *testing.T) {
	a := newAgent(t).start()
	p := follow(t, feed.Session(must(registry.Load(a.id))))
	a.addTask("1")
	a.addTask("2")
	p.await("the plan", func(s feed.Snapshot) bool { return len(s.Session.Todos) == 2 })

	a.write(".claude/tasks/s1/.highwatermark", "2")
	for left, id := range []string{"2", "1"} {
		check(t, os.Remove(filepath.Join(a.home, ".claude/tasks/s1", id+".json")))
		p.await("task "+id+" to go", func(s feed.Snapshot) bool { return len(s.Session.Todos) == 1-left })
	}
	a.addTask("3")
	equal(t, "todos", a.snapshot().Session.Todos, []session.Todo{{ID: "3", Text: "task 3", Status: session.TodoPending}})
}

func TestARewindDropsContextAndKeepsSpend(t *testing.T) {
	a := newAgent(t).start()
	prompt := func(parent any, text string) {
		a.log(object{"type": "user", "parentUuid": parent, "origin": object{"kind": "human"}, "message": object{"content": text}})
	}
	read := func(file string, before, after int) {
		a.reply("use "+file, sonnet, usage(before, 0, 0, 0), object{"type": "tool_use", "id": file, "name": "Read", "input": object{"file_path": file}})
		for range 2 { // as parallel calls do
			a.log(object{"type": "user", "parentUuid": "use " + file, "message": object{"content": []object{
				{"type": "tool_result", "tool_use_id": file, "content": strings.Repeat("x", 1000)},
			}}})
		}
		a.reply("after "+file, sonnet, usage(after, 0, 0, 0))
	}
	context := func() string {
		c := a.snapshot().Session.Context
		words := []string{string(must(json.Marshal(c.Tokens)))}
		for _, part := range c.Largest {
			words = append(words, part.Text)
		}
		return strings.Join(words, " ")
	}
	prompt(nil, "one")
	read("small.go", 20_000, 21_000)
	prompt("end of one", "two")
	a.addTask("1")
	read("large.go", 21_000, 90_000)
	equal(t, "before", context(), "90000 large.go small.go")

	prompt("end of one", "three")
	equal(t, "after the rewind", context(), "21000 small.go")
	got := a.snapshot().Session
	equal(t, "input and todos", []int{got.Usage.Input, len(got.Todos)}, []int{152_000, 1})
	read("other.go", 21_000, 21_500)
	equal(t, "after the next reply", context(), "21500 small.go other.go")

	prompt("end of three", "from the top")
	a.log(object{"type": "last-prompt", "leafUuid": "00000000-0000-0000-0000-000000000000", "explicit": true})
	equal(t, "after a rewind to the start", context(), "null")
}

func TestARewoundTurnLeavesTheHeaderAndStaysInTheList(t *testing.T) {
	a := newAgent(t).start()
	turn := func(parent, prompt string, tokens int) {
		a.log(object{"type": "user", "parentUuid": parent, "origin": object{"kind": "human"}, "message": object{"content": prompt}})
		a.reply(prompt, sonnet, usage(tokens, 0, 0, 0), object{"type": "text", "text": "Go on?"})
		a.log(object{"type": "system", "subtype": "turn_duration"})
		a.tap(using(tokens, 200_000, 0))
	}
	header := func() string {
		s := a.snapshot().Session
		return fmt.Sprintf("%q %q %q, %d turns, %d tokens", s.Prompt, s.Reply, s.Outcome, len(s.Turns), s.Usage.Input)
	}
	turn("start", "one", 20_000)
	turn("end of one", "two", 30_000)
	equal(t, "before", header(), `"two" "Go on?" "asked", 2 turns, 50000 tokens`)
	a.tap(using(20_000, 200_000, 10))
	equal(t, "once the tap tells", header(), `"" "" "", 2 turns, 50000 tokens`)
	a.log(object{"type": "user", "parentUuid": "end of one", "message": object{"content": "<command-name>/model</command-name>"}})
	equal(t, "once the transcript tells", header(), `"" "" "", 2 turns, 50000 tokens`)
	turn("end of the command", "three", 25_000)
	a.hook("SessionStart", object{"source": "compact"})
	a.tap(using(20_000, 200_000, 10))
	equal(t, "after the next turn and a compaction", header(), `"three" "Go on?" "asked", 3 turns, 75000 tokens`)
}

func (a *agent) toolsChange(delta object) {
	delta["type"] = "deferred_tools_delta"
	a.log(object{"type": "attachment", "attachment": delta})
}

func TestServersAreThoseThatTheAgentHas(t *testing.T) {
	a := newAgent(t)
	a.write("店 shop/.mcp.json", `{"mcpServers":{"a":{},"b":{}}}`)
	a.write("店 shop/.claude/settings.local.json", `{"disabledMcpjsonServers":["b"]}`)
	a.write(".mcp.json", `{"mcpServers":{"c":{}}}`)
	p := follow(t, feed.Session(must(registry.Load(a.start().id))))
	lists := func(want string) {
		t.Helper()
		p.await(want, func(s feed.Snapshot) bool { return fmt.Sprint(s.MCP) == want })
		equal(t, "status", fmt.Sprint(a.snapshot().MCP), want)
	}
	lists("[{a configured} {c configured}]")
	a.toolsChange(object{"addedNames": []string{"mcp__a__x", "mcp__a__y", "mcp__d__find"}, "failedMcpServers": []object{{"name": "c"}, {"name": "e"}}})
	lists("[{a connected} {c failed} {d connected} {e failed}]")
	a.toolsChange(object{"removedNames": []string{"mcp__a__x", "mcp__d__find"}, "failedMcpServers": []object{}})
	lists("[{a connected} {c configured}]")
}

func TestAFailedGraphServerIsNotHeldAgainstTheNextAgent(t *testing.T) {
	a := newAgent(t)
	a.write(".claude.json", `{"mcpServers":{"graph":{"command":"cgc"}}}`)
	a.start().toolsChange(object{"failedMcpServers": []object{{"name": "graph"}}})
	p := follow(t, feed.Latest(a.root))
	p.await("the failure", func(s feed.Snapshot) bool { return s.Access.Failed })
	a.kill()
	a.another("s2").start()
	equal(t, "failed", p.await("the next agent", func(s feed.Snapshot) bool { return s.Session.ID == "s2" }).Access.Failed, false)
}
