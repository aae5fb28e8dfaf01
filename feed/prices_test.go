package feed_test

import (
	"testing"

	"agent-hud/feed"
	"agent-hud/internal/registry"
)

func TestSpeedRegionAndSearchesAreReadFromTheTranscript(t *testing.T) {
	a := newAgent(t).start()
	used := usage(1000, 0, 0, 0)
	used["speed"], used["inference_geo"], used["server_tool_use"] = "fast", "us", object{"web_search_requests": 2}
	a.reply("m1", "claude-opus-5-6", used)
	equal(t, "cost", *a.snapshot().Session.Cost.USD, 0.0288)

	used["speed"] = "warp"
	a.reply("m2", "claude-opus-5-6", used)
	equal(t, "cost at an unknown speed", a.snapshot().Session.Cost.USD, nil)
}

func TestOwnPricesCountAndABadOneIsAWarning(t *testing.T) {
	a := newAgent(t).start()
	a.write(".config/agent-hud/prices.toml", "mine = { input = 2, output = 0 }\nhalf = { input = 1 }\n")
	a.reply("m1", "mine", usage(500_000, 0, 0, 9))
	snap := a.snapshot()
	equal(t, "cost", *snap.Session.Cost.USD, 1.0)
	equal(t, "warnings", snap.Warnings, []feed.Warning{{Cause: `prices.toml: "half" needs both input and output`, Next: "the price is ignored"}})
}

func TestAPaneFollowsThePricesFile(t *testing.T) {
	a := newAgent(t).start()
	b := a.another("b").start()
	a.reply("m1", "mine", usage(500_000, 0, 0, 0))
	b.reply("m2", "mine", usage(250_000, 0, 0, 0))
	p := follow(t, feed.Session(must(registry.Load(a.id))))
	costs := func(shown, other float64) func(feed.Snapshot) bool {
		is := func(usd *float64, want float64) bool { return usd == nil && want == 0 || usd != nil && *usd == want }
		return func(s feed.Snapshot) bool {
			return !s.Loading && len(s.Others) == 1 && is(s.Session.Cost.USD, shown) && is(s.Others[0].Cost.USD, other)
		}
	}
	p.await("no price", costs(0, 0))
	a.write(".config/agent-hud/prices.toml", "mine = { input = 2, output = 0 }\n")
	p.await("the new price", costs(1, 0.5))
	a.write(".config/agent-hud/prices.toml", "mine = { input = 4, output = 0 }\n")
	p.await("the edited price", costs(2, 1))
	a.write(".config/agent-hud/prices.toml", "mine = { input = 4, output = 0 }\nhalf = { input = 1 }\n")
	p.await("the warning", func(s feed.Snapshot) bool { return len(s.Warnings) == 1 && costs(2, 1)(s) })
}
