package host

import (
	"time"

	"agent-hud/internal/registry"
	"agent-hud/session"
)

// Trigger is the point in a session's life that a Message marks, if any.
type Trigger int

// The triggers. A message with one needs more than journaling.
const (
	NoTrigger     Trigger = iota
	Start                 // a session began with an empty conversation
	Resume                // a session began with an earlier conversation, its own or a fork's
	Compaction            // a summary replaced the conversation
	Prompt                // the user sent a prompt
	Request               // the agent or a subagent is about to ask the model; what is injected goes with that request alone
	SubagentStart         // a subagent began, with a conversation of its own
	TurnEnd               // the agent finished, failed or was interrupted
	Command               // the user typed /cgc, followed by Message.Args
	Move                  // the session moved to another directory, such as a worktree
	Leave                 // the agent is leaving this session for another
	Exit                  // the agent's process is ending
)

// CommandTimeout is the longest that the answer to a Command takes.
const CommandTimeout = 20 * time.Second

// Message is one report from the agent.
type Message struct {
	Session  string
	Subagent string
	// Transcript is where the session is recorded now. Empty means unchanged, so
	// leave it empty if the payload names another file, such as a subagent's.
	Transcript string
	Trigger    Trigger
	Args       string
	Events     []session.Event
	// GraphAnswered is set when a graph tool returned a result.
	GraphAnswered bool
	// Identify returns the session's record, without Root and Since. It is a
	// function because most messages do not need it.
	Identify func() (registry.Record, error)
	// ImpliesSwitch is for an agent that does not announce leaving or resuming a
	// session. It says that the process is now on this session and no other.
	// Set it on messages with a Trigger of Start, Resume or Prompt.
	ImpliesSwitch bool
	// TerminalUnknown is set when the hook's environment may be another terminal's,
	// as under a shared daemon. No pane is opened, and the user is told to open one.
	TerminalUnknown bool
	// CardWithRequests is for an agent that sends a Request before each one. No other reply then carries the card.
	CardWithRequests bool

	// Inject replies with text for the model and the user. It may be called once,
	// and is nil if the agent reads no reply to this message.
	Inject func(Injection) error
	// Push is for an agent that cannot wait for a reply at each prompt. It is set on
	// the message that starts a session, and called whenever the guidance changes.
	Push func(Guidance) error
	// Delivery reports which pushed guidance the agent added to a prompt.
	Delivery *Delivery
}

// Injection is text to add to the model's input, and text to show the user.
type Injection struct{ Model, User string }

// Guidance is pushed to an agent, and holds until the next push.
type Guidance struct {
	// Card goes with every prompt, and Note with the next one only.
	Card string `json:"card,omitempty"`
	Note string `json:"note,omitempty"`
	// Notice is shown to the user once. Status stays in the agent's footer.
	Notice string `json:"notice,omitempty"`
	Status string `json:"status,omitempty"`
}

// Delivery reports which parts of a Guidance reached the model, or that adding them failed.
type Delivery struct {
	Card, Failed bool
	Note         string
}
