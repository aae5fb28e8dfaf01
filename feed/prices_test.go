package feed_test

import (
	"testing"

	"agent-hud/feed"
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
