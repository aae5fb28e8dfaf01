package index

import (
	"cmp"
	"encoding/binary"
	"slices"

	"agent-hud/session"
)

// digest is FNV-1a over the parts. It is stored, so it must never change.
func digest(parts ...string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	sum := uint64(offset)
	for _, part := range parts {
		for i := range len(part) {
			sum = (sum ^ uint64(part[i])) * prime
		}
		sum *= prime
	}
	return sum
}

// SessionKey is a digest of a session's host and id.
type SessionKey uint64

const sessionKeySize = 8

func keyOf(host, id string) SessionKey { return SessionKey(digest(host, id)) }

// projectKey stands for a whole project among the sessions that are forgotten. No host has the empty name.
func projectKey(project string) SessionKey { return keyOf("", project) }

func (k SessionKey) bytes() []byte { return binary.BigEndian.AppendUint64(nil, uint64(k)) }

func sessionKeyAt(key []byte) SessionKey { return SessionKey(binary.BigEndian.Uint64(key)) }

// request is one model request.
type request struct {
	digest  uint64
	session SessionKey
	at      int64 // Unix seconds
	// inherited is set while it is known only from a fork of the session that made it.
	inherited bool
	// beforeFile is how many milliseconds before its transcript's creation it was made, up to maxBeforeFile. If a host does not
	// mark what a fork copies, this is the only sign of a copy. An original can have a little too, since hosts write late at first.
	beforeFile uint16
	spending
}

const maxBeforeFile = 1000

func (r *request) mayBeCopy() bool { return r.inherited || r.beforeFile > 0 }

// spending is what one record says that a request used.
type spending struct {
	model      string
	usage      session.Usage
	billing    session.Billing
	hostCost   session.Money
	hostPriced bool
}

// merge takes in another record of the same request. The order of the records makes no difference.
func (r *request) merge(other *request) {
	// It belongs to a session that did not inherit it, and of those to the one that recorded it first.
	if cmp.Or(
		cmp.Compare(flagIf(other.inherited, 1), flagIf(r.inherited, 1)), cmp.Compare(other.at, r.at),
		cmp.Compare(other.beforeFile, r.beforeFile), cmp.Compare(other.session, r.session),
	) < 0 {
		r.session, r.at, r.inherited, r.beforeFile = other.session, other.at, other.inherited, other.beforeFile
	}
	if r.spending != other.spending && r.compare(&other.spending) < 0 {
		r.spending = other.spending
	}
}

// compare puts the fuller record last. The other fields only break a tie.
func (s *spending) compare(other *spending) int {
	rank := func(s *spending) []int {
		u, b := s.usage, s.billing
		return []int{u.Total(), int(s.hostCost), b.Searches, b.HourWrites, int(s.flags()), u.Output, u.Input, u.CacheWrite}
	}
	return cmp.Or(slices.Compare(rank(s), rank(other)), cmp.Compare(s.model, other.model))
}
