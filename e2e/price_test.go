//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// The two requests differ in every kind of token, and the second is a long prompt.
func TestEveryShippedPriceAndWindowIsClaudeCodes(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP", "1")
	r.Model.On("spend",
		read(r, "README.md").Using(rig.Usage{Input: 1009, Output: 2003, CacheRead: 30_011, CacheWrite: 5003}),
		rig.Say("Spent.").Using(rig.Usage{Input: 701, Output: 307, CacheRead: 110_017, CacheWrite: 9001}))

	models := regexp.MustCompile(`(?m)^claude-\S+`).FindAllString(r.Read(rig.Source("session/price/prices.toml")), -1)
	if len(models) == 0 {
		t.Fatal("found no models in the table")
	}
	for _, model := range models {
		theirs := gjson.Parse(r.Run("agent-hud", "run", "claude", "-p", "spend", "--output-format", "json", "--model", model))
		ours := r.Status("--session", theirs.Get("session_id").Str).Get("session")
		if got, want := ours.Get("cost.usd").Float(), theirs.Get("total_cost_usd").Float(); want == 0 || math.Abs(got-want) > 1e-8 {
			t.Errorf("%s: cost $%v, Claude Code says $%v", model, got, want)
		}
		window := fmt.Sprintf(" / %dk (", ours.Get("context.window").Int()/1000)
		if shown := r.Run("claude", "-p", "/context", "--model", model); !strings.Contains(shown, window) {
			t.Errorf("%s: window%q is not in:\n%.200s", model, window, shown)
		}
	}
}
