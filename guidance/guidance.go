// Package guidance holds what the agent is told about the code graph, and decides when to tell it.
package guidance

import (
	_ "embed"

	"agent-hud/cgc"
	"agent-hud/session"
)

// Card is the routing card. It has no off switch.
//
//go:embed card.md
var Card string

// CardMark opens every version of the card, so a history can be searched for it.
const CardMark = "<cgc-routing-card>"

// Skill is the text of the skill named SkillName.
//
//go:embed skill.md
var Skill string

// SkillName is the name by which the agent and the user invoke the skill.
const SkillName = "cgc-routing"

// Ready reports whether an index exists or is being made. Before that, the card
// would send the agent to tools that cannot answer.
func Ready(gate cgc.Gate) bool {
	switch gate.State {
	case cgc.Clean, cgc.Drift, cgc.Syncing, cgc.Indexing, cgc.Rebuilding:
		return true
	default:
		return false
	}
}

// State is the card's status in one session, as the pane shows it.
type State string

// The card's states. A Pending card goes with the next prompt.
const (
	Withheld  State = "withheld"
	Pending   State = "ready"
	Delivered State = "delivered"
	Failed    State = "failed"
)

// StateOf derives the State from the gate and the outcome of the session's delivery.
func StateOf(gate cgc.Gate, delivery session.Outcome) State {
	switch {
	case delivery == session.Done:
		return Delivered
	case delivery == session.Failed:
		return Failed
	case Ready(gate):
		return Pending
	default:
		return Withheld
	}
}
