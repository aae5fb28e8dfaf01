package host

import (
	"errors"
	"slices"
	"sync"

	"agent-hud/internal/parallel"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// Historian is a Host whose past sessions can be read.
type Historian interface {
	// Accounts returns the account that a session with this Record.Env belongs to, in a form that is
	// equal for equal accounts. Nil stands for our own environment, which may name several.
	Accounts(env map[string]string) []Account
	// PastSessions lists the sessions that an account has on disk, in no order. It reads as little as it can.
	PastSessions(Account) ([]PastSession, error)
	// NewHistorySource is NewSource for the index, which needs only these kinds of event: Replied, Forked,
	// Located, Named, Titled and the first Prompted. It passes over the other records as quickly as it can.
	// Its Progress stays small and holds no text, since the index keeps it for good.
	NewHistorySource(rec registry.Record, prices *price.Table) Source
	// ResumeCommand is the command line that resumes a session, when it is run in rec.Dir.
	ResumeCommand(rec registry.Record) []string
}

// InHistory reports whether the index needs a kind of event.
func InHistory(kind session.Kind) bool {
	switch kind {
	case session.Replied, session.Forked, session.Located, session.Named, session.Titled, session.Prompted:
		return true
	default:
		return false
	}
}

// PastSession is a session in its host's records.
type PastSession struct {
	// Record has the ID, Host, Transcript and Env. An id may occur twice, if its records were copied.
	registry.Record
	// Stamp changes whenever the session's records do, those of its subagents too.
	Stamp uint64
}

// SessionsIn lists the sessions in each of the places, such as folders or files, on all cores.
func SessionsIn[T any](places []T, list func(T) ([]PastSession, error)) ([]PastSession, error) {
	var mu sync.Mutex
	var failures error
	lists := parallel.Map(places, func(place T) []PastSession {
		sessions, err := list(place)
		if err != nil {
			mu.Lock()
			defer mu.Unlock()
			failures = errors.Join(failures, err)
		}
		return sessions
	})
	return slices.Concat(lists...), failures
}
