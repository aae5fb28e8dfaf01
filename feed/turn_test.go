package feed_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// shows compares some fields of the session's JSON.
func (a *agent) shows(fields, want string) {
	a.t.Helper()
	equal(a.t, fields, gjson.GetBytes(must(json.Marshal(a.snapshot().Session)), "["+fields+"]").Raw, want)
}

func (a *agent) typePrompt(text string) {
	a.hook("UserPromptSubmit", object{"prompt": text})
	a.log(object{"type": "user", "origin": object{"kind": "human"}, "message": object{"content": text}})
}

func (a *agent) stopWith(tasks ...object) {
	a.hook("Stop", object{"last_assistant_message": "All **done**.", "background_tasks": append([]object{}, tasks...)})
}

func TestAgentsOfATeamOrAWorkflowOutliveTheTurn(t *testing.T) {
	for _, kind := range []string{"teammate", "workflow"} {
		a, rev, task := newAgent(t).start(), object{"agent_id": "arev-1f", "agent_type": "rev"}, object{"id": "t9", "type": kind}
		a.typePrompt("review")
		a.hook("PostToolUse", object{"tool_name": "Agent", "tool_use_id": "t0", "tool_response": object{"status": "teammate_spawned"}})
		a.hook("SubagentStart", rev)
		a.hook("PreToolUse", rev, runMake("t1"))
		a.stopWith(task)
		a.shows("phase,agents.#.status,jobs", `["active",["running"],[]]`)
		a.hook("Interrupt")
		a.shows("agents.#.status", `[["running"]]`)
		a.hook("SubagentStop", rev)
		a.stopWith(task)
		a.shows("phase,agents.#.status", `["idle",["done"]]`)
	}
}

func TestOnlyItsOwnEndEndsAJob(t *testing.T) {
	notice := func(status string) string {
		return "<task-notification>\n<task-id>b1</task-id>\n<status>" + status + "</status>"
	}
	for _, c := range []struct {
		want string
		end  func(*agent)
	}{
		{"failed", func(a *agent) { a.log(object{"type": "queue-operation", "content": notice("failed")}); a.stopWith() }},
		{"done", func(a *agent) { a.hook("UserPromptSubmit", object{"prompt": notice("completed")}) }},
		{"stopped", func(a *agent) { a.hook("UserPromptSubmit", object{"prompt": notice("killed")}) }},
		{"stopped", func(a *agent) { a.use("t2", "TaskStop", object{"task_id": "b1"}); a.result("t2", nil) }},
		{"stopped", func(a *agent) { a.stopWith() }},
		{"stopped", (*agent).kill},
		{"running", func(a *agent) { a.hook("Interrupt") }},
	} {
		a := newAgent(t).start()
		a.use("t1", "Bash", object{"command": "npm run dev", "description": "Dev server", "run_in_background": true})
		a.result("t1", object{"backgroundTaskId": "b1"})
		a.shows("jobs", `[[{"id":"b1","description":"Dev server","status":"running"}]]`)
		a.stopWith(object{"id": "b1", "type": "shell", "description": "Dev server"})
		a.shows("phase,jobs.#.status", `["idle",["running"]]`)
		c.end(a)
		a.shows("jobs.#.status,agents,prompts", `[["`+c.want+`"],[],0]`)
	}
}

func TestAStopThatAHookBlocksIsNoEnd(t *testing.T) {
	for _, hasStatusFile := range []bool{true, false} {
		a := newAgent(t).start()
		a.typePrompt("fix it")
		began := a.snapshot().Session.Since
		if hasStatusFile {
			a.report("busy", "")
		}
		if a.stopWith(); hasStatusFile {
			a.shows("phase,outcome", `["active",null]`)
		}
		a.log(object{"type": "user", "isMeta": true, "message": object{"content": "Stop hook feedback:\nRun the tests."}})
		a.log(object{"type": "system", "subtype": "stop_hook_summary", "hookErrors": []string{"Run the tests."}})
		a.shows("phase,outcome,reply", `["active",null,null]`)
		equal(t, "since", a.snapshot().Session.Since, began)

		a.stopWith()
		ended := a.clock.UTC()
		a.log(object{"type": "system", "subtype": "stop_hook_summary", "hookErrors": []string{"broke"}, "failedHookErrorIndexes": []int{0}})
		a.log(object{"type": "system", "subtype": "turn_duration"})
		a.report("idle", "")
		a.shows("phase,outcome,reply,prompts", `["idle","done","All done.",1]`)
		equal(t, "the turn's end", a.snapshot().Session.TurnEnded, ended)
	}
}

func TestAnAPIErrorFailsOneTurn(t *testing.T) {
	const message = "API Error: Request rejected (429) · Slow down"
	for _, fail := range []func(*agent){
		func(a *agent) {
			a.hook("StopFailure", object{"error": "rate_limit", "last_assistant_message": message})
		},
		func(a *agent) {
			a.log(object{"type": "assistant", "isApiErrorMessage": true, "error": "rate_limit", "apiErrorStatus": 429,
				"message": object{"model": "<synthetic>", "content": []object{{"type": "text", "text": message}}}})
		},
	} {
		a := newAgent(t).start()
		a.shows("outcome,error,reply", `[null,null,null]`)
		a.typePrompt("one")
		fail(a)
		a.shows("phase,outcome,error,reply", `["idle","failed","429 rate limit",null]`)
		a.typePrompt("two")
		a.shows("outcome,error", `[null,null]`)
		a.stopWith()
		a.shows("outcome,error", `["done",null]`)
	}
}

func TestOnlyADeathInMidTurnIsAFailure(t *testing.T) {
	for want, last := range map[string]func(*agent){
		`["ended","failed","the agent's process died in mid-turn"]`: func(*agent) {},
		`["ended","interrupted",null]`:                              func(a *agent) { a.hook("SessionEnd", object{"reason": "other"}) },
		`["ended","done",null]`:                                     func(a *agent) { a.stopWith() },
	} {
		a := newAgent(t).start()
		a.typePrompt("go")
		a.report("busy", "")
		a.hook("PreToolUse", runMake("t1"))
		last(a)
		a.kill()
		a.shows("phase,outcome,error", want)
	}
}

func TestLastWordsAreMasked(t *testing.T) {
	a, secret := newAgent(t).start(), "ghp_"+strings.Repeat("Zq7w9vLm2", 4)
	a.typePrompt("go")
	a.reply("m1", sonnet, nil, object{"type": "text", "text": "Ready. Use `" + secret + "` for it?"})
	a.log(object{"type": "system", "subtype": "turn_duration"})
	if got := a.snapshot().Session; got.Outcome != "asked" || !strings.HasSuffix(got.Reply, " for it?") || strings.Contains(got.Reply, "Zq7w") {
		t.Errorf("got %+v", got.Turn)
	}
}

func TestFailuresBetweenEditsAreOrdinaryWork(t *testing.T) {
	for tool, want := range map[string]bool{"Edit": false, "Read": true} {
		a := newAgent(t).start()
		for i := range 3 {
			a.hook("PostToolUse", object{"tool_name": tool, "tool_use_id": fmt.Sprint("e", i), "tool_input": object{"file_path": "a.go"}})
			a.hook("PostToolUseFailure", runMake(fmt.Sprint(i)))
		}
		equal(t, "warned with a "+tool+" between", warns(a.snapshot(), "3 times in a row: make"), want)
	}
}

func TestFailuresBetweenEditsByTheShellAreOrdinaryWork(t *testing.T) {
	for command, want := range map[string]bool{
		"sed -i s/a/b/ a.go": false, "cat > a.go <<END": false, "ls && go mod tidy": false, "git checkout a.go": false,
		"sed -n 1,9p a.go": true, "git diff 2>&1 | head": true, "sleep 5": true,
	} {
		a := newAgent(t).start()
		for i := range 3 {
			a.hook("PostToolUse", object{"tool_name": "Bash", "tool_use_id": fmt.Sprint("e", i), "tool_input": object{"command": command}})
			a.hook("PostToolUseFailure", runMake(fmt.Sprint(i)))
		}
		equal(t, "warned with "+command+" between", warns(a.snapshot(), "3 times in a row: make"), want)
	}
}

func TestACallsTimeLeavesOutTheWaitForPermission(t *testing.T) {
	a := newAgent(t).start()
	a.hook("PreToolUse", runMake("t1"))
	a.hook("PermissionRequest", runMake(""))
	a.clock = a.clock.Add(6 * time.Second)
	a.hook("PostToolUse", runMake("t1"), object{"duration_ms": 1070})
	equal(t, "took", a.snapshot().Session.Tools.Recent[0].Took, 1070*time.Millisecond)
}

func TestOnlyWhatThePersonTypedIsAPrompt(t *testing.T) {
	a := newAgent(t).start()
	a.typePrompt("fix it")
	a.say("Another Claude session sent a message:\n<teammate-message teammate_id=\"rev\">Hello</teammate-message>")
	a.shows("prompts,prompt", `[1,"fix it"]`)

	for i, marks := range []object{{}, {"isMeta": true}, {"origin": object{"kind": "timer"}}} {
		text := fmt.Sprint("check deploy ", i)
		a.hook("UserPromptSubmit", object{"prompt": text})
		marks["type"], marks["message"] = "user", object{"content": text}
		a.log(marks)
		a.shows("prompts,prompt", `[1,"fix it"]`)
	}
	a.hook("UserPromptSubmit", object{"prompt": "build 7 is red", "prompt_id": "p7"})
	a.log(object{"type": "user", "promptId": "p7", "origin": object{"kind": "channel"}, "message": object{"content": "From CI: build 7 is red"}})
	a.shows("prompts,prompt", `[1,"fix it"]`)

	a.hook("UserPromptSubmit", object{"prompt": "and the docs"})
	a.shows("prompts,prompt", `[2,"and the docs"]`)
	a.log(object{"type": "attachment", "attachment": object{"type": "queued_command", "prompt": "and the docs", "origin": object{"kind": "human"}}})
	a.typePrompt("check deploy 0")
	a.shows("prompts,prompt", `[3,"check deploy 0"]`)
}

func TestAShellCommandThatTheModelAnswersHasItsOwnTurn(t *testing.T) {
	a := newAgent(t).start()
	answer := func(text string) {
		a.reply(text, sonnet, usage(100, 0, 0, 1), object{"type": "text", "text": text})
		a.log(object{"type": "system", "subtype": "turn_duration"})
	}
	shell := func(command string, output object) {
		a.log(object{"type": "user", "message": object{"content": "<bash-input>" + command + "</bash-input>"}})
		output["type"], output["message"] = "user", object{"content": "<bash-stdout></bash-stdout><bash-stderr></bash-stderr>"}
		a.log(output)
	}
	a.log(object{"type": "user", "origin": object{"kind": "human"}, "message": object{"content": "question me"}})
	answer("Drop the table?")
	shell("ls", object{})
	got := a.snapshot().Session
	equal(t, "if the model is not asked", []string{got.Prompt, string(got.Phase), string(got.Outcome)}, []string{"question me", "idle", "asked"})

	shell("true", object{"turnOrigin": "human"})
	answer("OK")
	got = a.snapshot().Session
	texts := []string{got.Prompt, got.Reply}
	for _, turn := range got.Turns {
		texts = append(texts, turn.Prompt, turn.Reply)
	}
	equal(t, "the header and the turns", texts, []string{"!true", "OK", "question me", "Drop the table?", "!true", "OK"})
}
