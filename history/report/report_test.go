package report

import (
	"testing"

	"agent-hud/session"
)

func TestTwoNamesOfOneModelMakeNoDifference(t *testing.T) {
	const alias, dated = "claude-haiku-4-5", "claude-haiku-4-5-20251001"
	spent := session.ModelTotal{Usage: session.Usage{Input: 100}, Cost: session.Dollar}
	r := Of(session.Summary{
		Accounts:  []session.Account{{Model: dated, Requests: 2, Usage: spent.Usage.Plus(spent.Usage), Cost: 2 * spent.Cost}},
		HostTotal: &session.HostTotal{Total: 2 * spent.Cost, Models: map[string]session.ModelTotal{alias: spent, dated: spent}},
	})
	for _, line := range r.Differences {
		t.Errorf("the totals agree, but $%s is put down to: %s", usd(line.USD), line.What)
	}
}
