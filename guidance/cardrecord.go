package guidance

import (
	"time"

	"agent-hud/cgc"
)

// maxAttempts allows one retry.
const maxAttempts = 2

// CardRecord tracks the routing card in one conversation. It is stored between hooks.
type CardRecord struct {
	// Present is set while the conversation contains the card.
	Present bool `json:"held"`
	// EverSent is set once it, or its parent, has had the card. From then on a lost
	// card is sent again, whatever the gate says.
	EverSent bool `json:"promised"`
	// Unsearched is set while the conversation has a history that may contain a card.
	Unsearched bool `json:"inherited"`
	// PromptAt is when the card was sent, if it went with a prompt. Taking that
	// prompt back removes the card too.
	PromptAt time.Time `json:"with_prompt,omitzero"`
	// ContextBefore is the context's size before that prompt, if the host's status line has told it.
	ContextBefore int `json:"context_before,omitzero"`
	Failures      int `json:"failures"`
}

// Due reports whether the card should be sent now.
func (r CardRecord) Due(gate cgc.Gate) bool {
	return !r.Present && !r.Unsearched && r.Failures < maxAttempts && (r.EverSent || Ready(gate))
}
