//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestARewindShowsAtOnce(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud := claude.Beside()
	claude.Ask("a false start")
	claude.Shows("13k/")
	claude.Rewind("a false start")
	r.Reports(rig.Fields{"session.context.tokens": nil, "session.reply": nil})

	r.Write("large.txt", strings.Repeat("many words\n", 500))
	small, large := rig.Usage{Input: 21_000}, rig.Usage{Input: 90_000}
	claude.Begin("one", rig.Say("First.").Using(small))
	claude.Shows("First.")
	claude.Begin("two", read(r, "large.txt").Using(rig.Usage{Input: 21_100}), rig.Say("Second.").Using(large))
	claude.Shows("Second.", "90k/")
	r.Reports(rig.Fields{"session.context.largest.0.text": "large.txt"})

	rewound := rig.Fields{"session.context.tokens": 21_000, "session.context.largest.#": 0, "session.usage.input": 132_200}
	claude.Rewind("two")
	hud.Shows("21k")
	hud.Lacks("› two", "Second.")
	r.Reports(rewound)

	held := r.Latch()
	claude.Begin("three", rig.Say("Third.").Using(small).After(held))
	r.Reports(rig.Fields{"session.prompt": "three"})
	r.Reports(rewound)
	held.Open()
	rewound["session.usage.input"] = 153_200
	r.Reports(rewound)
}

func TestOpeningThePaneLeavesAZoomAlone(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	agent := r.Terminal()
	agent.Below()
	r.Tmux("resize-pane", "-Z", "-t", agent.ID)
	agent.Claude("agent-hud run claude")
	r.Eventually("our pane", func() bool { return len(r.Panes()) == 3 })
	if got := agent.Format("#{window_zoomed_flag} #{pane_active}"); got != "1 1" {
		t.Errorf("zoomed and focused = %s", got)
	}
	r.Tmux("resize-pane", "-Z", "-t", agent.ID)
	agent.Beside().Shows("idle")
}
