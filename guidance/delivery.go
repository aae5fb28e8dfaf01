package guidance

import (
	"time"

	"agent-hud/cgc"
)

// attempts is a first try and one retry.
const attempts = 2

// Delivery is where the card stands in one conversation.
type Delivery struct {
	// Held is set while the conversation holds the card.
	Held bool `json:"held"`
	// Promised is set once it has held one. From then on it gets the card back
	// whenever that is lost, whatever the gate says.
	Promised bool `json:"promised"`
	// Inherited is set while the conversation has a history that no one has searched.
	Inherited bool `json:"inherited"`
	// WithPrompt is when the card was sent, if it went with a prompt. It then
	// shares that prompt's fate: the person can take it back.
	WithPrompt time.Time `json:"with_prompt,omitzero"`
	Failures   int       `json:"failures"`
}

// Due reports whether the card should be sent now.
func (d Delivery) Due(gate cgc.Gate) bool {
	return !d.Held && !d.Inherited && d.Failures < attempts && (d.Promised || Ready(gate))
}
