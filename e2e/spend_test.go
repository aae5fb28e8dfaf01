//go:build e2e

package e2e

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/host"
	"agent-hud/host/claude"
	"agent-hud/host/pi"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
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

// recordedTokens counts each request of some sessions once, by its id alone. It leaves out Claude Code's
// requests outside the conversation, whose file ccusage does not read.
func recordedTokens(t *testing.T, h host.Host, transcripts []string) (sum session.Usage) {
	requests := map[string]session.Usage{}
	for _, path := range transcripts {
		source := h.NewSource(registry.Record{ID: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Transcript: path}, price.Load())
		for more := true; more; {
			var err error
			if more, err = source.Read(func(e session.Event) {
				if e.Kind == session.Replied && e.Purpose == "" && e.Usage.Total() > requests[e.ID].Total() {
					requests[e.ID] = e.Usage
				}
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, usage := range requests {
		sum = sum.Plus(usage)
	}
	return sum
}

// ccusageErrors is what ccusage counts too much, or too little.
var ccusageErrors = map[string]session.Usage{
	// It counts again the reply that a fork copied.
	"pi/lifecycle":        {Input: 1000, Output: 50, CacheRead: 200, CacheWrite: 100},
	"pi/lifecycle-0.85.1": {Input: 1000, Output: 50, CacheRead: 200, CacheWrite: 100},
	// It goes by the split of cache writes, which this version fills with zeros if the server sends none.
	"claude/claude-2.1.240": {CacheWrite: -3568},
}

// addRequestIDs gives each reply the id that Anthropic's API sends and the scripted model does not.
// Without one, ccusage counts a reply once for each of its lines.
func addRequestIDs(t *testing.T, r *rig.Rig, dir string) {
	if err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		var text strings.Builder
		for line := range strings.Lines(r.Read(path)) {
			if id := gjson.Get(line, "message.id"); id.Exists() {
				line = `{"requestId":` + id.Raw + "," + line[1:]
			}
			text.WriteString(line)
		}
		r.Write(path, text.String())
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func TestRecordingsHaveTheTokensThatCcusageCounts(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for pattern, h := range map[string]host.Host{"host/claude/testdata/*": claude.Host{}, "feed/testdata/claude-*": claude.Host{}, "host/pi/testdata/*": pi.Host{}} {
		recordings, _ := filepath.Glob(rig.Source(pattern))
		if len(recordings) == 0 {
			t.Fatal("found no recordings in", pattern)
		}
		for _, recording := range recordings {
			config := t.TempDir()
			dir := filepath.Join(config, "projects", "shop")
			if err := os.CopyFS(dir, os.DirFS(recording)); err != nil {
				t.Fatal(err)
			}
			_, _ = os.Remove(filepath.Join(dir, "hooks.jsonl")), os.Remove(filepath.Join(dir, "statusline.jsonl"))
			transcripts, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
			ours := recordedTokens(t, h, slices.DeleteFunc(transcripts, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") }))

			addRequestIDs(t, r, dir)
			args := []string{"CLAUDE_CONFIG_DIR=" + config, ccusage(), h.Name(), "daily", "--json", "--offline"}
			if h.Name() == "pi" {
				args = append(args, "--pi-path", filepath.Dir(dir))
			}
			totals := host.FieldsOf([]byte(r.Run("env", args...))).Object("totals")
			theirs := totals.Usage("inputTokens", "outputTokens", "cacheReadTokens", "cacheCreationTokens")
			if theirs.Minus(ours) != ccusageErrors[h.Name()+"/"+filepath.Base(recording)] || ours.Total() == 0 {
				t.Errorf("%s %s: we count %+v, and ccusage %+v", h.Name(), filepath.Base(recording), ours, theirs)
			}
		}
	}
}
