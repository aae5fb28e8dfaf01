package feed_test

import (
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// inbox writes a list as "id key attention", in its order.
func inbox(list []session.Summary) string {
	var rows []string
	for _, s := range list {
		rows = append(rows, strings.TrimSpace(s.ID+" "+strconv.Itoa(s.Key)+" "+string(s.Attention)))
	}
	return strings.Join(rows, ", ")
}

func awaitInbox(t *testing.T, lists <-chan []session.Summary, want string) {
	t.Helper()
	for got, timeout := "nothing", time.After(10*time.Second); got != want; {
		select {
		case list := <-lists:
			got = inbox(list)
		case <-timeout:
			t.Fatalf("the inbox is %q, want %q", got, want)
		}
	}
}

func TestInboxFollowsAttentionAndSeen(t *testing.T) {
	a := newAgent(t)
	lists := feed.FollowSessions(t.Context())
	awaitInbox(t, lists, "")
	a.start()
	awaitInbox(t, lists, "s1 1")
	b := a.another("b").start()
	p := follow(t, feed.Session(must(registry.Load("b"))))
	b.hook("UserPromptSubmit", object{"prompt": "go"})
	b.hook("Stop", object{"last_assistant_message": "Shall I publish?"})
	awaitInbox(t, lists, "b 2 asked, s1 1")
	equal(t, "line", feed.Line(), "1 asked")
	p.await("the question", func(s feed.Snapshot) bool { return s.Session.Attention == session.AttentionAsked && s.Session.Key == 2 })

	check(t, registry.MarkSeen("b", b.tick()))
	p.await("seen", func(s feed.Snapshot) bool { return s.Session.Attention == "" })

	b.hook("UserPromptSubmit", object{"prompt": "yes"})
	check(t, registry.MarkSeen("b", b.tick())) // before the death, so it does not count
	b.kill()
	awaitInbox(t, lists, "b 2 failed, s1 1")
	p.await("the death", func(s feed.Snapshot) bool { return s.Session.Attention == session.AttentionFailed })
	equal(t, "sessions", inbox(feed.Sessions()), "b 2 failed, s1 1")
	check(t, registry.MarkSeen("b", time.Now()))
	awaitInbox(t, lists, "s1 1")
	equal(t, "line", feed.Line(), "")
	p.await("dismissed", func(s feed.Snapshot) bool { return s.Session.Attention == "" })

	a.clear("next")
	awaitInbox(t, lists, "next 1")
}

func TestAgentsThatStartAtOnceGetDifferentKeys(t *testing.T) {
	a := newAgent(t)
	var records []registry.Record
	for i := range 11 {
		records = append(records, must(registry.Load(a.another("a"+strconv.Itoa(i)).start().id)))
	}
	got := make([]int, len(records))
	var all sync.WaitGroup
	for i, rec := range records {
		all.Go(func() { got[i] = registry.AssignKeys([]registry.Record{rec}).Of(rec) })
	}
	all.Wait()
	keys, holders := registry.AssignKeys(records), map[int]int{}
	for i, rec := range records {
		if holders[keys.Of(rec)]++; got[i] != 0 {
			equal(t, "key", keys.Of(rec), got[i])
		}
	}
	equal(t, "holders", holders, map[int]int{0: 2, 1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 1, 8: 1, 9: 1})
}

func TestNameModeEffortAndDescription(t *testing.T) {
	a := newAgent(t).start()
	a.hook("UserPromptSubmit", object{"prompt": "Fix the build", "permission_mode": "plan"})
	a.hook("UserPromptSubmit", object{"prompt": "and the tests"})
	a.hook("PreToolUse", object{
		"tool_use_id": "t1", "tool_name": "Bash", "effort": object{"level": "high"},
		"tool_input": object{"command": "make", "description": "Build it"},
	})
	s := a.snapshot().Session
	equal(t, "traits", []string{s.Name, s.Mode, s.Effort, s.Tools.Recent[0].Description}, []string{"Fix the build", "plan", "high", "Build it"})

	for _, step := range [][3]string{
		{"ai-title", "aiTitle", "Build repair"}, {"custom-title", "customTitle", "zebra"}, {"custom-title", "customTitle", "apple"},
	} {
		a.log(object{"type": step[0], step[1]: step[2]})
		equal(t, "name", a.snapshot().Session.Name, step[2])
	}
	a.log(object{"type": "ai-title", "aiTitle": "Later title"})
	equal(t, "name", a.snapshot().Session.Name, "apple")
}

// No event follows a change of settings, so what was saved of the session is still current.
func TestSessionsMeasuresASavedContextByTheCurrentSettings(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", "claude-opus-5-6", usage(100_000, 0, 0, 0))
	percent := func() float64 { return *feed.Sessions()[0].Context.Percent }
	equal(t, "by default", percent(), 25)
	a.write(".claude/settings.json", `{"autoCompactWindow":500000}`)
	equal(t, "with a larger window", percent(), 20)
	a.write(".claude.json", `{"autoCompactEnabled":false}`)
	equal(t, "without compaction", percent(), 10)
	a.write(".claude.json", `{"autoCompactEnabled":true}`)
	equal(t, "with it again", percent(), 20)
}
