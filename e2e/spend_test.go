//go:build e2e

package e2e

import (
	"math"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func TestOddRequestsCostWhatClaudeCodeSays(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	step := func(kind string, input, cacheRead, output int) rig.Input {
		return rig.Input{"type": kind, "input_tokens": input, "cache_read_input_tokens": cacheRead, "cache_creation_input_tokens": 0, "output_tokens": output}
	}
	advice := step("advisor_message", 52_000, 0, 4000)
	advice["model"] = "claude-opus-4-7"
	r.Model.On("advisor", rig.Say("Advised.").Using(rig.Usage{Input: 20, CacheRead: 101_000, Output: 300}).
		InSteps(step("message", 10, 50_000, 100), advice, step("message", 10, 51_000, 200)))
	r.Model.On("gateway",
		read(r, "README.md").Using(rig.Usage{Input: 1000, Output: 10}).WithID("x"),
		rig.Say("Passed on.").Using(rig.Usage{Input: 900, Output: 10}).WithID("x"))

	run := func(args ...string) (theirs, ours gjson.Result) {
		theirs = gjson.Parse(r.Run("agent-hud", append([]string{"run", "claude", "--output-format", "json", "-p"}, args...)...))
		return theirs, r.Status("--session", theirs.Get("session_id").Str).Get("session")
	}
	for prompt, context := range map[string]int64{"advisor": 51_010, "gateway": 900} {
		theirs, ours := run(prompt)
		if got, want := ours.Get("cost.usd").Float(), theirs.Get("total_cost_usd").Float(); want == 0 || math.Abs(got-want) > 1e-8 {
			t.Errorf("%s: cost $%v, Claude Code says $%v", prompt, got, want)
		}
		if got := ours.Get("context.tokens").Int(); got != context {
			t.Errorf("%s: context %d, want %d", prompt, got, context)
		}
	}
	if _, ours := run("gateway", "--no-session-persistence"); ours.Get("[cost.usd,usage]").Raw != "[null,null]" {
		t.Errorf("with no transcript: %s", ours.Get("{cost,usage}"))
	}

	const small = `--settings={"autoCompactWindow":150000}`
	if shown := r.Run("claude", small, "-p", "/context"); !strings.Contains(shown, " / 150k (") {
		t.Errorf("the given window is not in:\n%.200s", shown)
	}
	live := r.Claude("'" + small + "'")
	live.Ask("hello")
	r.Reports(rig.Fields{"session.context.window": 150_000, "session.context.window_inferred": false}, "--session", live.SessionID())

	r.Setenv("DISABLE_AUTO_COMPACT", "1")
	if shown := r.Run("claude", "-p", "/context"); !strings.Contains(shown, " / 1m (") {
		t.Errorf("the whole window is not in:\n%.200s", shown)
	}
	if _, ours := run("gateway"); ours.Get("context.[window,compacts_at]").Raw != "[1000000,null]" {
		t.Errorf("with no automatic compaction: %s", ours.Get("context"))
	}
}
