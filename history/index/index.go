// Package index keeps what every past session was and what it spent, also after its host has deleted it.
//
// An update reads the hosts' records without a lock, and merges what it found in short transactions. A merge
// gives the same result in any order and however often it is repeated, so updates need no other coordination.
package index

import (
	"time"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// Options says what to read.
type Options struct {
	Hosts  []host.Host
	Prices *price.Table
	// Only limits the reading to these sessions. Otherwise every known account is searched.
	Only []registry.Record
	// Progress, if set, is called after each changed transcript has been read, on the goroutine that called Update.
	Progress func(done, total int)
}

// Session is one past or live session.
type Session struct {
	// Record has the ID, Host, Dir, Transcript and Env.
	registry.Record
	// Name is the user's name for it, else the host's title, else Prompt, which is the start of its first prompt. Both are masked.
	Name, Prompt string
	// Project is the main checkout of its repository, or else its directory.
	Project, Branch string
	Began, Ended    time.Time
	// Deleted is set once its host no longer has it.
	Deleted bool
}

// Key is the Session of its tallies.
func (s *Session) Key() SessionKey { return keyOf(s.Host, s.ID) }

// Query says which requests to add up.
type Query struct {
	Prices *price.Table
	// Since and Until limit their times. Until is not included, and a zero time is no limit.
	Since, Until time.Time
	// WithOwners asks for each Tally's Owner, which takes longer than the sums.
	WithOwners bool
}

// Tally is the sum of one session's requests to one model in one quarter of an hour. In every time zone, that lies within one day.
type Tally struct {
	Session  SessionKey
	Owner    *Owner    // nil unless the Query asks for it
	At       time.Time // the start of that quarter
	Model    string
	Requests int
	Usage    session.Usage
	// Cost is nil if they have no price.
	Cost *session.Money
}

// Owner describes the session that made a Tally's requests. Its fields are as in Session.
type Owner struct{ Host, ID, Name, Project string }
