package feed_test

import (
	"encoding/json"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/history/report"
	"agent-hud/host/claude"
	"agent-hud/host/hook"
	"agent-hud/session"
)

func (a *agent) tap(context object) session.Context {
	hook.RecordFigures(claude.Host{}, must(json.Marshal(object{"session_id": a.id, "model": object{"id": "claude-sonnet-4-6"}, "context_window": context})), a.tick())
	return a.snapshot().Session.Context
}

func using(tokens, size int, percent any) object {
	return object{"context_window_size": size, "used_percentage": percent, "current_usage": usage(0, 0, tokens, 10)}
}

func TestTapKeepsTheContextWhileAReplyStreams(t *testing.T) {
	a := newAgent(t).start()
	equal(t, "percent", *a.tap(using(90_000, 200_000, 45)).Percent, 45)
	equal(t, "while streaming", *a.tap(object{"used_percentage": 0, "current_usage": nil}).Percent, 45)
	equal(t, "with usage and no percentage", *a.tap(using(100_000, 200_000, 0)).Percent, 50)
	a.hook("SessionStart", object{"source": "compact"})
	equal(t, "repeated after a compaction", a.tap(using(100_000, 200_000, 50)).Tokens, nil)
	a.clear("s2")
	equal(t, "in a new session", a.tap(object{}).Tokens, nil)
}

func TestTapSaysWhichWindowTheHostUses(t *testing.T) {
	a := newAgent(t).start()
	equal(t, "a long model", *a.tap(using(150_000, 1_000_000, 15)).Percent, 15)
	equal(t, "more than the size", a.tap(using(360_000, 200_000, 100)).Percent, nil)
	got := a.tap(using(150_000, 1_000_000, 30))
	equal(t, "a limit that no file tells of", []any{*got.Window, got.Inferred, got.Kind}, []any{500_000, true, session.CompactionLimit})
}

func TestAPercentageBeforeTheFirstRequestTellsOfNoWindow(t *testing.T) {
	a := newAgent(t).start()
	window := func(percent int, line object) []any {
		line["session_id"], line["version"], line["model"] = a.id, "2.1.358", object{"id": "claude-opus-5-6"}
		line["context_window"] = using(30_000, 1_000_000, percent)
		hook.RecordFigures(claude.Host{}, must(json.Marshal(line)), a.tick())
		context := a.snapshot().Session.Context
		return []any{*context.Window, context.Inferred}
	}
	equal(t, "on resuming", window(3, object{}), []any{400_000, true})
	equal(t, "after a request", window(8, object{"prompt_cache": object{"requests": 1}}), []any{400_000, false})
	equal(t, "if it does use the whole size", window(3, object{"prompt_cache": object{"requests": 2}}), []any{1_000_000, false})
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestTapAgreesWithEveryRecording(t *testing.T) {
	files := must(filepath.Glob(filepath.Join(recordings("claude"), "*/statusline.jsonl")))
	equal(t, "interactive recordings", len(files), 8)
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			playHooks(t, filepath.Dir(file), func(string) bool { return true })
			at, totals := time.Unix(1_900_000_000, 0), map[string]float64{}
			for _, sample := range lines(file) {
				at = at.Add(time.Second)
				id := hook.RecordFigures(claude.Host{}, []byte(sample), at).Session
				totals[id] = gjson.Get(sample, "cost.total_cost_usd").Num
				if gjson.Get(sample, "context_window.current_usage.input_tokens").Int() > 0 {
					context := snapshotOf(id).Session.Context
					near(t, "percent", *context.Percent, gjson.Get(sample, "context_window.used_percentage").Num, 1)
					equal(t, "inferred", context.Inferred, false)
				}
			}
			for id, total := range totals {
				got := snapshotOf(id).Session
				equal(t, "source", got.Cost.Source, session.HostReported)
				near(t, "cost", *got.Cost.USD+got.HostTotal.Inherited.USD(), total, 1e-8)
			}
		})
	}
}

func TestWithoutTheTapTheReportAccountsForTheGap(t *testing.T) {
	for _, dir := range must(filepath.Glob(filepath.Join(recordings("claude"), "*"))) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			playHooks(t, dir, func(string) bool { return true })
			var want expectation
			check(t, json.Unmarshal([]byte(strings.Join(lines(filepath.Join(dir, "expected.json")), "")), &want))
			for _, s := range want.Sessions {
				got := snapshotOf(s.ID).Session
				r := report.Of(got)
				sum := *r.Total.USD
				for _, d := range r.Differences {
					if sum += *d.USD; got.Inherited == nil {
						equal(t, "the gap", d.Usage.InputSide(), s.Tokens.Title.Input)
					}
				}
				near(t, "the account", sum, *r.HostTotal, 1e-4)
				equal(t, "names an inherited part", len(r.Differences) > 0 && strings.Contains(r.Differences[0].What, "inherited"), got.Inherited != nil)
			}
		})
	}
}

func TestLimitsAndCacheExpiryBelongToOneSession(t *testing.T) {
	home := newAgent(t).start()
	work := home.another("s2").start()
	soon := time.Now().Add(time.Hour).Truncate(time.Second).UTC()
	for a, used := range map[*agent]float64{home: 41.5, work: 7} {
		hook.RecordFigures(claude.Host{}, must(json.Marshal(object{
			"session_id": a.id, "prompt_cache": object{"expires_at": soon.Unix()},
			"rate_limits": object{"five_hour": object{"used_percentage": used, "resets_at": soon.Unix()}, "seven_day": object{"used_percentage": 0}},
		})), a.tick())
	}
	equal(t, "limits", home.snapshot().Session.Limits, []session.Limit{{Name: "5h", Percent: 41.5, Resets: soon}, {Name: "7d"}})
	equal(t, "the other account's", work.snapshot().Session.Limits[0].Percent, 7)
	equal(t, "cache", home.snapshot().Session.CacheUntil, soon)
}
