package hook

import (
	"fmt"
	"os"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/host/claude"
)

func (c *conversation) tap(tokens int, cost float64) {
	c.clock = c.clock.Add(time.Second)
	const input = `{"session_id":%q,"cost":{"total_cost_usd":%g},"context_window":{"current_usage":{"input_tokens":%d}}}`
	RecordFigures(claude.Host{}, fmt.Appendf(nil, input, c.id, cost, tokens), c.clock)
}

// lateCard is a conversation of 20,000 tokens whose next prompt brought the card.
func lateCard(t *testing.T) *conversation {
	c := newConversation(t, cgc.Unindexed)
	c.start(0, "startup")
	c.tap(20_000, 1)
	c.gate = cgc.Clean
	c.prompt(1)
	c.log(0, replyLine, cardLine, replyLine)
	c.tap(30_000, 2)
	return c
}

func TestTheStatusLineTellsOfARewoundCardInTime(t *testing.T) {
	c := lateCard(t)
	c.tap(40_000, 3)
	c.tap(30_000, 3) // back to a later prompt
	c.prompt(0)
	c.tap(15_000, 4) // a request with old results cleared
	c.prompt(0)

	c = lateCard(t)
	c.tap(20_000, 2)
	c.prompt(1)
	c.log(1, cardLine, replyLine)
	c.prompt(0)
}

func TestARewindThatEmptiesTheConversationTakesTheCard(t *testing.T) {
	c := lateCard(t)
	c.log(c.leaf, `"type":"user","origin":{"kind":"human"}`)
	text, _ := os.ReadFile(c.transcript())
	text = append(text, `{"type":"last-prompt","leafUuid":"00000000-0000-0000-0000-000000000000","explicit":true}`+"\n"...)
	if err := os.WriteFile(c.transcript(), text, 0o600); err != nil {
		t.Fatal(err)
	}
	c.log(c.leaf, replyLine)
	c.prompt(1)
}
