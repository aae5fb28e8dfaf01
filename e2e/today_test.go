//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/session"
	"agent-hud/session/price"
)

func TestBothPanesShowWhatAllAgentsSpentToday(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	claude, pi := r.Claude(), r.Terminal().Pi("agent-hud run pi")
	claude.Begin("spend", rig.Say("Spent.").Using(rig.Usage{Input: 90_000, Output: 2000}))
	claude.Shows("Spent.")
	r.Model.On("spend too", rig.Say("Spent too.").Using(rig.Usage{Input: 150_000, Output: 3000}))
	pi.Enter("spend too")
	pi.Shows("Spent too.")

	// Claude Code's own total also has the request for a title, which it does not record.
	var today float64
	r.Eventually("today to be the sum of both sessions", func() bool {
		listed := gjson.Parse(r.Run("agent-hud", "sessions", "--json"))
		ofPi := listed.Get(`#(host=="pi").cost.usd`).Num
		ofClaude := price.Load().Cost(price.Request{Model: listed.Get(`#(host=="claude").model`).Str, Usage: session.Usage{Input: 90_000, Output: 2000}})
		today = r.Status().Get("spent.today.usd").Num
		return ofPi > 0 && ofClaude != nil && math.Abs(today-ofPi-ofClaude.USD()) < 1e-8
	})
	r.Reports(rig.Fields{"spent.week.usd": today, "spent.project.usd": today})
	want := fmt.Sprintf("today ~$%.2f", today)
	claude.Beside().Shows(want)
	pi.Beside().Shows(want)
	claude.Begin("nothing more", rig.Say("Free.").Using(rig.Usage{Input: 1, Output: 1}))
	claude.Shows("Free.", want)

	// Once that is counted, nothing but forget gives the monitor a reason to count again.
	r.Eventually("the last request to be counted", func() bool {
		return r.Status("--session", claude.SessionID()).Get("spent.today.usd").Num > today
	})
	r.Run("agent-hud", "forget", "--all", "--yes")
	pi.Beside().Lacks(want)
}
