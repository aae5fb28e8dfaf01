package feed_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/feed"
	"agent-hud/host"
	"agent-hud/host/claude"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

func replyRecord(id, model string, used object) object {
	return object{"type": "assistant", "message": object{"id": id, "model": model, "usage": used}}
}

func withFields(base, more object) object {
	maps.Copy(base, more)
	return base
}

// logBeside writes a file in the directory of the session's transcript, and returns its path.
func (a *agent) logBeside(name string, records ...object) string {
	var text []byte
	for _, record := range records {
		record["timestamp"] = a.tick()
		text = append(append(text, must(json.Marshal(record))...), '\n')
	}
	a.write(filepath.Join("projects", name), string(text))
	return filepath.Join(a.home, "projects", name)
}

func TestASubagentIsPaidForWhereverItsFileIs(t *testing.T) {
	for _, name := range []string{"s1/subagents/agent-w1.jsonl", "s1/subagents/workflows/wf_1/agent-w1.jsonl", "elsewhere/w1.log"} {
		a := newAgent(t).start()
		worker := object{"agent_id": "w1", "agent_type": "workflow-subagent"}
		a.hook("SubagentStart", worker)
		a.logBeside("s1/subagents/workflows/wf_1/journal.jsonl", object{"type": "started"})
		path := a.logBeside(name, replyRecord("w1", sonnet, usage(100_000, 0, 0, 2000)))
		a.hook("SubagentStop", worker, object{"agent_transcript_path": path})
		got := a.snapshot().Session
		equal(t, name+": cost", got.Cost.USD, new(0.33))
		equal(t, name+": tokens", got.Agents[0].Tokens, 102_000)
	}
}

func TestAPaneFollowsAWorkflowAgentWithNoHook(t *testing.T) {
	a := newAgent(t).start()
	p := follow(t, feed.Session(must(registry.Load(a.id))))
	for i := 1; i <= 3; i++ {
		a.logBeside(fmt.Sprintf("s1/subagents/workflows/wf_1/agent-w%d.jsonl", i), replyRecord(fmt.Sprint("w", i), sonnet, usage(10, 0, 0, 1)))
		p.await("the agent's tokens", func(s feed.Snapshot) bool { return s.Session.Usage.Input == 10*i })
	}
}

func advised() object {
	return withFields(usage(20, 0, 101_000, 300), object{"iterations": []object{
		withFields(usage(10, 0, 50_000, 100), object{"type": "message"}),
		withFields(usage(52_000, 0, 0, 4000), object{"type": "advisor_message", "model": "claude-opus-4-7"}),
		withFields(usage(10, 0, 51_000, 200), object{"type": "message"}),
	}})
}

func TestAnAdvisorIsExtraAndTheLastStepIsTheContext(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, usage(10, 0, 50_000, 1)) // as the stream began
	a.reply("m1", sonnet, advised())
	a.reply("m1", sonnet, advised())
	got := a.snapshot().Session
	equal(t, "cost", got.Cost.USD, new(0.39486))
	equal(t, "context", got.Context.Tokens, new(51_010))
	equal(t, "model", got.Model, sonnet)
}

func TestAnUnknownStepLeavesTheCostUnknown(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, withFields(usage(10, 0, 0, 1), object{"iterations": []object{withFields(usage(900, 0, 0, 9), object{"type": "oracle"})}}))
	equal(t, "cost", a.snapshot().Session.Cost.USD, nil)
}

func TestAGatewayMayGiveEveryMessageOneID(t *testing.T) {
	for _, requestIDs := range [][]any{{"r1", "r1", "r2"}, {"r1", "r9", "r1"}, {nil, nil, nil}} {
		a := newAgent(t).start()
		for i, input := range []int{1000, 1000, 900} {
			if i != 1 {
				a.log(object{"type": "user", "message": object{"content": "go on"}})
			}
			a.log(withFields(replyRecord("x", sonnet, usage(input, 0, 0, 10)), object{"requestId": requestIDs[i]}))
		}
		got := a.snapshot().Session
		equal(t, "usage", got.Usage, session.Usage{Input: 1900, Output: 20})
		equal(t, "context", got.Context.Tokens, new(900))
	}
}

func TestInputThatGrowsWithinAReplyIsOneRequest(t *testing.T) {
	a := newAgent(t).start()
	first := replyRecord("m1", sonnet, usage(100, 0, 0, 1))
	a.log(first)
	a.log(withFields(replyRecord("m1", sonnet, usage(7000, 0, 0, 80)), object{"parentUuid": first["uuid"]}))
	equal(t, "usage", a.snapshot().Session.Usage, session.Usage{Input: 7000, Output: 80})
}

func TestARequestInTwoFilesBelongsToItsFullestRecord(t *testing.T) {
	for output, owner := range map[int]string{5: "", 50: "a1"} {
		a := newAgent(t).start()
		a.logBeside("s1/subagents/agent-a1.jsonl", replyRecord("m1", sonnet, usage(1000, 0, 0, output)))
		a.snapshot()
		a.reply("m1", sonnet, usage(1000, 0, 0, 5))
		a.logBeside("s1/subagents/agent-a0.jsonl", replyRecord("m1", "no-price", usage(1000, 0, 0, 1)))
		equal(t, "accounts", a.snapshot().Session.Accounts, []session.Account{{
			Agent: owner, Model: sonnet, Requests: 1, Usage: session.Usage{Input: 1000, Output: output},
			Cost: session.Money(3_000_000 + 15_000*output), Computed: true,
		}})
	}
}

func TestAFullerRecordTakesARequestFromItsAccount(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", "no-price", usage(1000, 0, 0, 1))
	a.logBeside("s1/subagents/agent-a1.jsonl", replyRecord("m1", sonnet, usage(1000, 0, 0, 100)))
	got := a.snapshot().Session
	equal(t, "accounts", len(got.Accounts), 1)
	equal(t, "cost", got.Cost.USD, new(0.0045))
}

func TestWorkWithNoTranscriptHasNoCost(t *testing.T) {
	a := newAgent(t).start()
	equal(t, "before any work", a.snapshot().Session.Cost.USD, new(0.0))
	a.hook("UserPromptSubmit", object{"prompt": "fix it"})
	a.hook("Stop")
	var got struct {
		Usage *session.Usage
		Cost  session.Cost
	}
	check(t, json.Unmarshal(must(json.Marshal(a.snapshot().Session)), &got))
	equal(t, "cost", got.Cost.USD, nil)
	equal(t, "usage", got.Usage, nil)
}

func TestPisZeroIsNoPrice(t *testing.T) {
	for model, want := range map[string]*float64{"local-1": nil, "claude-opus-4-7": new(2.0)} {
		a := newAgent(t)
		path := a.logBeside("p.jsonl", object{"type": "message", "id": "a", "message": object{
			"role": "assistant", "model": model, "usage": object{"input": 400_000, "cost": object{"total": 0}},
		}})
		equal(t, model, resumePi("p", path).Cost, session.Cost{USD: want, Source: session.Computed})
	}
}

func TestTheDefaultWindowHoldsOnlyWhereItIsKnownTo(t *testing.T) {
	const off, long = `{"autoCompactEnabled":false}`, `{"model":"claude-opus-4-7[1m]"}`
	for name, c := range map[string]struct {
		env, file, content, version string
		size, window                int
		compacts, inferred          bool
	}{
		"the default":             {version: "2.1.358", size: 1_000_000, window: 400_000, compacts: true, inferred: true},
		"no automatic compaction": {env: "DISABLE_AUTO_COMPACT", size: 1_000_000, window: 1_000_000},
		"no compaction":           {env: "DISABLE_COMPACT", window: 1_000_000, inferred: true},
		"off in the settings":     {file: ".claude/settings.json", content: off, size: 1_000_000, window: 1_000_000},
		"off in the user's state": {file: ".claude.json", content: off, size: 1_000_000, window: 1_000_000},
		"no long context":         {env: "CLAUDE_CODE_DISABLE_1M_CONTEXT", window: 200_000, compacts: true, inferred: true},
		"an older version":        {file: ".claude/settings.json", content: long, version: "2.1.240", window: 1_000_000, compacts: true, inferred: true},
		"older, of unknown size":  {version: "2.1.99"},
		"a version in between":    {version: "2.1.300", size: 1_000_000, window: 1_000_000, compacts: true, inferred: true},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			if c.env != "" {
				t.Setenv(c.env, "1")
			} else if c.file != "" {
				a.write(c.file, c.content)
			}
			a.start().log(withFields(replyRecord("m1", "claude-opus-4-7", usage(0, 0, 340_000, 10)), object{"version": c.version}))
			a.hook("Stop", object{"model": "claude-opus-4-7", "context_window": object{"context_window_size": c.size}})
			snap := a.snapshot()
			got := snap.Session.Context
			if c.window == 0 {
				equal(t, "window", got.Window, nil)
			} else {
				equal(t, "window", got.Window, &c.window)
			}
			equal(t, "compacts", got.CompactsAt != nil, c.compacts)
			equal(t, "inferred", got.Inferred, c.inferred)
			equal(t, "warned", slices.ContainsFunc(snap.Warnings, func(w feed.Warning) bool { return w.Cause == "Compaction is near" }), c.window == 400_000)
		})
	}
}

// olderSession registers a recording of an older Claude Code, in which a scripted model has one subagent read a file.
func olderSession(t *testing.T, version, prefix string) registry.Record {
	isolate(t)
	path := must(filepath.Abs(must(filepath.Glob("testdata/claude-" + version + "/" + prefix + "*.jsonl"))[0]))
	id := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	t.Setenv("CLAUDE_PROJECT_DIR", t.TempDir())
	callHook(must(json.Marshal(object{"session_id": id, "transcript_path": path, "hook_event_name": "SessionStart"})), must(os.Stat(path)).ModTime())
	return must(registry.Load(id))
}

func TestOlderVersionsTranscriptsReadRightly(t *testing.T) {
	for _, c := range []struct {
		version, id, model string
		context            int
		usage              session.Usage
		agentTokens        int
	}{
		// The subagent is in the main file, on another model.
		{"1.0.100", "8ebd", "claude-opus-4-1-20250805", 20_000, session.Usage{Input: 60, Output: 420, CacheRead: 127_500, CacheWrite: 2668}, 90_933},
		// Its file is beside the main one, with those of two warm-up agents.
		{"2.0.50", "d7ad", "claude-sonnet-4-5-20250929", 20_000, session.Usage{Input: 260, Output: 520, CacheRead: 151_500, CacheWrite: 4468}, 90_933},
		// Each reply's output stays at its first token.
		{"2.1.34", "2ca7", "claude-sonnet-4-5-20250929", 20_000, session.Usage{Input: 60, Output: 4, CacheRead: 127_500, CacheWrite: 2668}, 90_719},
		{"2.1.240", "216b", "claude-opus-5", 13_000, session.Usage{Input: 160, Output: 470, CacheRead: 139_500, CacheWrite: 3568}, 90_933},
	} {
		t.Run(c.version, func(t *testing.T) {
			rec := olderSession(t, c.version, c.id)
			got := snapshotOf(rec.ID).Session
			equal(t, "usage", got.Usage, c.usage)
			equal(t, "model", got.Model, c.model)
			equal(t, "context", got.Context.Tokens, &c.context)
			equal(t, "window", got.Context.Window, nil)
			equal(t, "prompts", got.Prompts, 1)
			equal(t, "reads", got.Tools.Calls["Read"], 1)
			if len(got.Agents) != 1 {
				t.Fatalf("agents = %+v", got.Agents)
			}
			equal(t, "agent", fmt.Sprint(got.Agents[0].Task, " ", got.Agents[0].Status, " ", got.Agents[0].Tokens), fmt.Sprint("Look done ", c.agentTokens))
			claude.Host{}.Audit(rec, func(n host.Novelty) { t.Errorf("new to us: %+v", n) })
		})
	}
}

func TestInlineSubagentsThatRunTogetherAreToldApart(t *testing.T) {
	a := newAgent(t).start()
	latest := map[string]any{}
	inline := func(call string, record object) {
		a.log(withFields(record, object{"isSidechain": true, "parentUuid": latest[call]}))
		latest[call] = record["uuid"]
	}
	a.reply("m1", sonnet, usage(20_000, 0, 0, 9))
	a.use("t1", "Task", object{"prompt": "one"})
	a.use("t2", "Task", object{"prompt": "two"})
	inline("t2", object{"type": "user", "message": object{"content": "two"}})
	inline("t1", object{"type": "user", "message": object{"content": "one"}})
	inline("t2", replyRecord("m2", "claude-haiku-4-5", usage(50_000, 0, 0, 9)))
	inline("t1", replyRecord("m3", "claude-haiku-4-5", usage(30_000, 0, 0, 9)))
	a.result("t1", nil)
	a.result("t2", nil)
	got := a.snapshot().Session
	equal(t, "tokens", []int{got.Agents[0].Tokens, got.Agents[1].Tokens}, []int{30_009, 50_009})
	equal(t, "context", got.Context.Tokens, new(20_000))
	equal(t, "model", got.Model, sonnet)
}

func TestACopiedRequestKeepsItsID(t *testing.T) {
	ids := map[string]int{}
	for _, prefix := range []string{"8ebd", "e457"} { // The second is the first, resumed for one more turn.
		source := claude.Host{}.NewSource(olderSession(t, "1.0.100", prefix), price.Load())
		for more := true; more; {
			more = must(source.Read(func(e session.Event) {
				if e.Kind == session.Replied {
					ids[e.ID]++
				}
			}))
		}
	}
	equal(t, "copies of each request", slices.Sorted(maps.Values(ids)), []int{1, 1, 1, 2, 2})
}
