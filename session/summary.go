package session

import (
	"encoding/json"
	"strings"
	"time"

	"agent-hud/internal/value"
)

// Phase is where a session stands.
type Phase string

// The phases of a session.
const (
	Connecting Phase = "connecting"
	Active     Phase = "active"
	Waiting    Phase = "waiting"
	Idle       Phase = "idle"
	Ended      Phase = "ended"
)

// Summary is what there is to say about a session at one moment. It shares no
// memory with the State that it came from.
type Summary struct {
	ID    string `json:"id"`
	Host  string `json:"host"`
	Cwd   string `json:"cwd"` // the workspace
	Model string `json:"model"`
	// Name is the person's name for the session, else the host's title, else its first prompt.
	Name string `json:"name"`
	// Key is its digit in every pane for as long as it lives, or 0 if all nine are taken.
	Key       int       `json:"key"`
	Attention Attention `json:"attention"`
	// Mode is the permission mode, and Effort how hard the model is told to think.
	Mode   string `json:"mode"`
	Effort string `json:"effort"`

	Phase Phase `json:"phase"`
	// Reason says why the agent waits, what delays its work, or how its last turn ended if not well.
	Reason string `json:"reason,omitempty"`
	// Since is when the phase began.
	Since time.Time `json:"since,omitzero"`
	// Began is the time of the session's first event.
	Began time.Time `json:"began,omitzero"`
	// Prompt is a preview of what the person typed last.
	Prompt string `json:"prompt,omitempty"`
	Turn

	Prompts     int     `json:"prompts"`
	Compactions int     `json:"compactions"`
	Context     Context `json:"context"`
	Usage       Usage   `json:"usage"`
	Cost        Cost    `json:"cost"`
	Tools       Tools   `json:"tools"`
	Agents      []Agent `json:"agents"` // oldest first
	Jobs        []Job   `json:"jobs"`   // oldest first
	Todos       []Todo  `json:"todos"`
	Files       []File  `json:"files"` // last changed first
	// Inherited is what the history that a fork began with had cost. It is not in Usage or Cost.
	Inherited *Spending `json:"inherited,omitempty"`

	// Limits and CacheUntil are known only from the host's own figures.
	Limits     []Limit   `json:"limits,omitempty"`
	CacheUntil time.Time `json:"cache_until,omitzero"`

	// Turns is the timeline, oldest first.
	Turns []TurnRecord `json:"-"`
	// ChangedFiles counts the files that the latest finished turn changed, if that is known.
	ChangedFiles *int `json:"-"`

	// UsageUnknown is set if the agent has worked and nothing records its tokens.
	UsageUnknown bool `json:"-"`
	// HostTotal is the host's own total, if it has given one.
	HostTotal *HostTotal `json:"-"`
	// RepeatedFailure is set while one call keeps failing.
	RepeatedFailure *RepeatedFailure `json:"-"`
	// Accounts splits Usage and Cost by thread and model.
	Accounts []Account `json:"-"`
	// Servers holds what this session saw of MCP servers.
	Servers []Server `json:"-"`
	// Card is how the routing card's delivery ended: Done, Failed or not yet.
	Card Outcome `json:"-"`
	// RefusedFeature names a part of agent-hud that the host has refused since its start.
	RefusedFeature string `json:"-"`
	// Unconfirmed is set while the agent may have left this session unseen.
	Unconfirmed bool `json:"-"`
}

// MarshalJSON writes null for the texts and the usage that are not known.
func (s Summary) MarshalJSON() ([]byte, error) {
	type fields Summary
	usage := &s.Usage
	if s.UsageUnknown {
		usage = nil
	}
	return json.Marshal(struct {
		ID      *string  `json:"id"`
		Host    *string  `json:"host"`
		Cwd     *string  `json:"cwd"`
		Model   *string  `json:"model"`
		Outcome *Outcome `json:"outcome"`
		Error   *string  `json:"error"`
		Reply   *string  `json:"reply"`
		Usage   *Usage   `json:"usage"`

		Name      *string    `json:"name"`
		Key       *int       `json:"key"`
		Attention *Attention `json:"attention"`
		Mode      *string    `json:"mode"`
		Effort    *string    `json:"effort"`
		fields
	}{
		value.NilIfZero(s.ID), value.NilIfZero(s.Host), value.NilIfZero(s.Cwd), value.NilIfZero(s.Model),
		value.NilIfZero(s.Outcome), value.NilIfZero(s.Error), value.NilIfZero(s.Reply), usage,
		value.NilIfZero(s.Name), value.NilIfZero(s.Key), value.NilIfZero(s.Attention), value.NilIfZero(s.Mode), value.NilIfZero(s.Effort), fields(s),
	})
}

// Cost is what the session has cost. USD is nil if any model has no price.
type Cost struct {
	USD    *float64 `json:"usd"`
	Source string   `json:"source"` // Computed or HostReported
}

// The sources of a Cost.
const (
	Computed     = "computed"
	HostReported = "reported"
)

// Spending is tokens with their price.
type Spending struct {
	Usage Usage `json:"usage"`
	Cost  Cost  `json:"cost"`
}

// Account is the spending of one thread on one model.
type Account struct {
	Agent    string
	Purpose  string
	Model    string
	Requests int
	Usage    Usage
	Cost     Money
	// Computed is set if we priced any of it, and Unpriced if no one did.
	Computed, Unpriced bool
}

// Tools sums up tool calls, those of subagents included.
type Tools struct {
	Calls        map[string]int `json:"calls"`
	Failed       int            `json:"failed"`
	Running      int            `json:"running"`
	GraphQueries int            `json:"graph_queries"`
	TextSearches int            `json:"text_searches"`
	// Recent holds the latest calls, newest first.
	Recent []Call `json:"-"`
}

// Total counts all calls.
func (t Tools) Total() (n int) {
	for _, count := range t.Calls {
		n += count
	}
	return n
}

// Call is one use of a tool.
type Call struct {
	ID    string
	Agent string
	Name  string
	Text  string // the command, path or query
	// Description is the agent's own account of a command, if it gave one.
	Description string
	Outcome     Outcome
	Started     time.Time
	Ended       time.Time     // zero while it runs, or if its end was never seen
	Took        time.Duration // without the wait for permission; zero if the host did not say
	Waited      bool          // the time from Started to Ended includes a wait for the person
	Edit        *File         // the first file that it changed, with the lines of all
}

// RepeatedFailure is a call that has failed several times in a row.
type RepeatedFailure struct {
	Text  string
	Times int
}

// AgentStatus is where a subagent stands.
type AgentStatus string

// A subagent that was cut off counts as failed.
const (
	AgentRunning AgentStatus = "running"
	AgentDone    AgentStatus = "done"
	AgentFailed  AgentStatus = "failed"
)

// Agent is one subagent.
type Agent struct {
	ID      string      `json:"id"`
	Type    string      `json:"type"`
	Status  AgentStatus `json:"status"`
	Task    string      `json:"task,omitempty"`
	Model   string      `json:"model,omitempty"`
	Tokens  int         `json:"tokens"`
	Tool    string      `json:"tool,omitempty"` // the one that it is running now
	Started time.Time   `json:"started,omitzero"`
	Ended   time.Time   `json:"ended,omitzero"`
}

// TodoStatus is where a todo stands.
type TodoStatus string

// A Summary never holds a deleted todo.
const (
	TodoPending    TodoStatus = "pending"
	TodoInProgress TodoStatus = "in_progress"
	TodoCompleted  TodoStatus = "completed"
	TodoDeleted    TodoStatus = "deleted"
)

// Todo is one item of the agent's plan. In an Event, an empty field is unchanged.
type Todo struct {
	ID     string     `json:"id"`
	Text   string     `json:"text"`
	Status TodoStatus `json:"status"`
}

// File is a file that the agent's editing tools changed, with its line counts.
type File struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// At is when it was last changed.
	At time.Time `json:"-"`
}

// Count adds a line of a patch.
func (f *File) Count(line string) {
	if strings.HasPrefix(line, "+") {
		f.Added++
	} else if strings.HasPrefix(line, "-") {
		f.Removed++
	}
}

// ServerState is what is known of an MCP server.
type ServerState string

// Configured means that nothing has been heard of the server yet.
const (
	ServerConfigured ServerState = "configured"
	ServerConnected  ServerState = "connected"
	ServerFailed     ServerState = "failed"
	ServerGone       ServerState = "gone" // what was heard no longer holds; never shown
)

// Server is one MCP server.
type Server struct {
	Name  string      `json:"name"`
	State ServerState `json:"state"`
}
