// Package session turns the events of one agent session into its state. It does no IO, reads no clock
// and names no host.
package session

import (
	"cmp"
	"slices"
	"time"
)

// Kind says what happened, and so which of an Event's fields are set.
type Kind string

// The kinds of event, each with the fields that it uses. Journals store the strings.
const (
	Started            Kind = "started"     // a process took up the session
	Forked             Kind = "forked"      // what is older was copied from another session
	Closed             Kind = "closed"      // the session was left, or its process died
	Prompted           Kind = "prompted"    // the person typed Text; ID; Tokens were in the context
	TurnStarted        Kind = "woken"       // a turn began that no one typed
	Injected           Kind = "injected"    // a program, not the person, wrote the prompt with this Text or ID
	TurnContinued      Kind = "continued"   // a Tentative end of the turn was refused
	Said               Kind = "said"        // words that may be the turn's last: Text; Outcome is Asked for a question
	TurnEnded          Kind = "turn-ended"  // Outcome; Text says why it failed; Tentative; RunningAgents, UnlistedAgents
	WaitStarted        Kind = "asked"       // the agent waits for the person: Text says why; Name is the tool that asks
	PhaseReported      Kind = "reported"    // the host's own view: Phase; Text says why it waits, or what delays its work
	DialogOpened       Kind = "dialog"      // a dialog is open, which hides the host's view of the phase
	SessionUnconfirmed Kind = "strayed"     // the host puts the process in another session, of which no hook has told
	ToolStarted        Kind = "tool"        // ID, Name, Text, Description, Lookup
	ToolEnded          Kind = "tool-ended"  // ID, Outcome, Edits; Name, Text and Took if known
	AgentDescribed     Kind = "agent"       // facts about subagent ID: Name, Text, Model, Background
	AgentStarted       Kind = "agent-ran"   // subagent ID began or resumed work
	AgentEnded         Kind = "agent-ended" // ID, Outcome
	JobStarted         Kind = "job"         // the background command ID runs: Text; Name is the id of its call, if known
	JobEnded           Kind = "job-ended"   // ID, Outcome
	TodosUpdated       Kind = "planned"     // Todos, ReplacesTodos
	Replied            Kind = "replied"     // one model request: ID, Model, Usage, Billing, Cost, Purpose, HostVersion; Tokens if its context is not its whole input
	ContextGrew        Kind = "grew"        // the context grew by about Tokens, for the call Name and Text or a prompt
	HostFigures        Kind = "quoted"      // the host's own figures: Figures, Model, Window
	Compacted          Kind = "compacted"   // ID
	Rewound            Kind = "rewound"     // the conversation went back: ID; BackTo and the Tokens that it had then, if known
	ModelChosen        Kind = "model"       // Model, and its Window as the host reports it; a call or a turn may tell too
	Named              Kind = "named"       // the person called the session Text, or took its name away
	Titled             Kind = "titled"      // the host called it Text
	Located            Kind = "located"     // it runs in the directory Text, on the branch Name; only the index of past sessions is told
	Configured         Kind = "configured"  // Mode or Effort; any other event may tell them too
	ServerSeen         Kind = "server"      // MCP server Name connected (Done), Failed or went away (Interrupted)
	CardSent           Kind = "guided"      // the routing card was delivered (Done) or Failed
	FeatureRefused     Kind = "degraded"    // the host refused the part of agent-hud called Name
)

// Event is one fact about a session. The same fact may arrive twice, from a
// hook and from the transcript, and in either order.
type Event struct {
	Kind    Kind      `json:"kind"`
	At      time.Time `json:"at"`
	Session string    `json:"session,omitempty"`
	// Agent is the subagent that it happened in, and empty for the main thread.
	Agent string `json:"agent,omitempty"`
	// FromTranscript marks an event from the host's own record rather than a hook.
	FromTranscript bool `json:"-"`
	// Copied marks one that the host says was copied from the session that this one was forked from.
	Copied bool `json:"-"`
	// Absorbed marks a prompt that the host says it took in during a turn.
	Absorbed bool `json:"-"`

	ID            string    `json:"id,omitempty"`
	Name          string    `json:"name,omitempty"`
	Text          string    `json:"text,omitempty"`
	Description   string    `json:"description,omitempty"`
	Mode          string    `json:"mode,omitempty"`
	Effort        string    `json:"effort,omitempty"`
	Outcome       Outcome   `json:"outcome,omitempty"`
	Lookup        Lookup    `json:"lookup,omitempty"`
	Phase         Phase     `json:"phase,omitempty"`
	Edits         []File    `json:"edits,omitempty"`
	Todos         []Todo    `json:"todos,omitempty"`
	ReplacesTodos bool      `json:"whole,omitempty"`
	Background    bool      `json:"background,omitempty"`
	RunningAgents *[]string `json:"roster,omitempty"` // the subagents and jobs still at work, if the host says
	Model         string    `json:"model,omitempty"`
	Window        int       `json:"window,omitempty"`
	Tokens        int       `json:"tokens,omitempty"`
	BackTo        time.Time `json:"back_to,omitzero"`
	Figures       *Figures  `json:"quote,omitempty"`
	Usage         Usage     `json:"usage,omitzero"`
	Billing       Billing   `json:"-"`
	Cost          *Money    `json:"cost,omitempty"`        // nil when the model has no known price
	HostPriced    bool      `json:"host_priced,omitempty"` // Cost is the host's figure
	HostVersion   string    `json:"-"`                     // of the program that made the request
	Purpose       string    `json:"purpose,omitempty"`     // set on a request outside the conversation

	// Took is a call's own time, without the wait for permission.
	Took time.Duration `json:"took,omitempty"`
	// OmitsSome says that the host records only some of its requests, so a sum with this Cost is an estimate.
	OmitsSome bool `json:"omits_some,omitempty"`
	// Tentative marks an end of a turn that one of the user's hooks may yet refuse.
	Tentative bool `json:"tentative,omitempty"`
	// UnlistedAgents says that RunningAgents has a team or a workflow, whose agents it does not name.
	UnlistedAgents bool `json:"unlisted,omitempty"`
}

// ContextTokens is how full a reply found the context. One that took several steps read it in each.
func (e Event) ContextTokens() int { return cmp.Or(e.Tokens, e.Usage.InputSide()) }

// ForCompaction is the Purpose of the request that summarises a conversation.
const ForCompaction = "compaction"

// Outcome is how a call, a turn or a subagent ended.
type Outcome string

// The outcomes. Only Failed counts as a failure.
const (
	Running     Outcome = ""
	Denied      Outcome = "denied"
	Done        Outcome = "done"
	Asked       Outcome = "asked" // a turn that is done, and whose last words put a question
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)

// Lookup is how a call looks for something in the code, if it does.
type Lookup string

// The ways to look.
const (
	GraphQuery Lookup = "graph"
	TextSearch Lookup = "search"
)

// Sanitize returns the event with its names fit to show, and its texts cut to a
// bounded size. Every event from a host passes through it.
//
// The texts are not masked yet, since most of a transcript's are never kept or
// shown. That is done where they leave: by Record, and by the State.
func (e Event) Sanitize() Event {
	e.Session, e.Agent, e.ID = Label(e.Session), Label(e.Agent), Label(e.ID)
	e.Name, e.Model, e.Purpose = Label(e.Name), Label(e.Model), Label(e.Purpose)
	e.Mode, e.Effort = Label(e.Mode), Label(e.Effort)
	e.Edits = slices.Clone(e.Edits)
	for i := range e.Edits {
		e.Edits[i].Path = cut(oneLine(StripControls(e.Edits[i].Path)), pathLimit)
	}
	return e.withTexts(clip)
}

// Masked returns the event with a Preview of each of its texts.
func (e Event) Masked() Event { return e.withTexts(Preview) }

func (e Event) withTexts(change func(string) string) Event {
	e.Text, e.Description = change(e.Text), change(e.Description)
	e.Todos = slices.Clone(e.Todos[:min(len(e.Todos), TodoLimit)])
	for i, t := range e.Todos {
		e.Todos[i] = Todo{Label(t.ID), change(t.Text), TodoStatus(Label(string(t.Status)))}
	}
	return e
}
