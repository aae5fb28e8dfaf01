package feed_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/fifo"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

func warns(snap feed.Snapshot, text string) bool {
	return strings.Contains(fmt.Sprint(snap.Warnings), text)
}

func (a *agent) say(text string) { a.log(object{"type": "user", "message": object{"content": text}}) }

func TestContextExplainsItself(t *testing.T) {
	a := newAgent(t).start()
	a.hook("Stop", object{"model": sonnet, "context_window": object{"context_window_size": 200_000}})
	a.say("first")
	a.reply("m1", sonnet, usage(0, 0, 20_000, 10))
	a.say("test it")
	a.reply("m2", sonnet, usage(0, 0, 20_000, 10),
		object{"type": "tool_use", "id": "t1", "name": "Bash", "input": object{"command": "npm test"}},
		object{"type": "tool_use", "id": "t2", "name": "Read", "input": object{"file_path": "a.go"}})
	a.result("t1", nil, object{"content": strings.Repeat("x", 300_000)})
	a.result("t2", nil, object{"content": strings.Repeat("x", 100_000)})
	a.reply("m3", sonnet, usage(0, 0, 60_000, 10))
	got := a.snapshot().Session.Context
	equal(t, "largest", fmt.Sprint(got.Largest[0].Text, (got.Largest[0].Tokens+50)/100, got.Largest[1].Text), "npm test300a.go")
	equal(t, "pace", []int{*got.PerTurn, *got.TurnsLeft, *got.CompactsAt}, []int{40_000, 2, 167_000})
	equal(t, "warned", warns(a.snapshot(), "Compaction"), false)

	a.reply("m4", sonnet, usage(0, 0, 155_000, 10))
	equal(t, "warned when near", warns(a.snapshot(), "Compaction"), true)
	a.log(object{"type": "system", "subtype": "compact_boundary"})
	a.reply("m5", sonnet, usage(0, 0, 30_000, 10))
	got = a.snapshot().Session.Context
	equal(t, "after a compaction", []any{len(got.Largest), got.PerTurn, warns(a.snapshot(), "Compaction")}, []any{0, (*int)(nil), false})
}

func TestACommandThatKeepsFailingWarnsUntilItPasses(t *testing.T) {
	a := newAgent(t).start()
	for i, event := range []string{"PostToolUseFailure", "PostToolUseFailure", "PostToolUseFailure", "PostToolUse"} {
		a.hook(event, runMake(fmt.Sprint(i)))
		equal(t, fmt.Sprint("warned after call ", i), warns(a.snapshot(), "3 times in a row: make"), i == 2)
	}
}

func TestOtherSessionsComeAndWaitAndGo(t *testing.T) {
	a := newAgent(t).start()
	p := follow(t, feed.Session(must(registry.Load(a.id))))
	lists := func(want string) {
		t.Helper()
		p.await(want, func(s feed.Snapshot) bool {
			var got []string
			for _, other := range s.Others {
				got = append(got, other.ID+" "+string(other.Phase))
			}
			return strings.Join(got, ", ") == want
		})
	}
	b, c := a.another("s2").start(), a.another("s3").start()
	lists("s2 idle, s3 idle")
	c.hook("PermissionRequest", runMake(""))
	c.reply("m1", sonnet, usage(0, 0, 1_000_000, 0))
	lists("s3 waiting, s2 idle")
	p.await("its cost", func(s feed.Snapshot) bool { return *s.Others[0].Cost.USD > 0 })

	for _, editor := range []*agent{a, b} {
		editor.clock = time.Now()
		editor.hook("PostToolUse", object{"tool_name": "Edit", "tool_use_id": "e", "tool_input": object{"file_path": a.root + "/a.go"}})
	}
	p.await("the clash", func(s feed.Snapshot) bool { return warns(s, "also changed a.go") })
	b.clear("s4")
	c.kill()
	lists("s4 idle")
	equal(t, "clash", warns(p.last, "a.go"), false)
	equal(t, "sessions", feed.Sessions()[0].Phase, session.Idle)
}

func TestAJournalIsReadPastALineThatIsTooLong(t *testing.T) {
	a := newAgent(t).start()
	check(t, os.Truncate(fifo.ForSession(a.id).Journal(), 2*fifo.LineLimit))
	a.hook("UserPromptSubmit", object{"prompt": "go on"})
	equal(t, "prompts", a.snapshot().Session.Prompts, 1)
}
