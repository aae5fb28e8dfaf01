package session

import (
	"cmp"
	"slices"
	"time"
)

// Attention is why a session needs the person. It is empty once they have seen it, and while it works.
type Attention string

// The reasons.
const (
	AttentionWaiting Attention = "waiting"
	AttentionFailed  Attention = "failed"
	AttentionAsked   Attention = "asked"
	AttentionDone    Attention = "done"
)

var byUrgency = [...]Attention{AttentionWaiting, AttentionFailed, AttentionAsked, AttentionDone}

// WithSeen sets Attention, given when the person last saw the session. Seeing a wait does not end it.
func (s Summary) WithSeen(seen time.Time) Summary {
	switch s.Attention = ""; {
	case s.Phase == Waiting:
		s.Attention = AttentionWaiting
	case s.Phase == Active, !s.TurnEnded.After(seen):
	case s.Outcome == Failed:
		s.Attention = AttentionFailed
	case s.Phase == Ended:
	case s.Outcome == Asked:
		s.Attention = AttentionAsked
	case s.Outcome == Done:
		s.Attention = AttentionDone
	}
	return s
}

// CompareUrgency is the order of the inbox: by attention, then those that work, then the rest. Within each, the
// longest wait comes first.
func CompareUrgency(a, b Summary) int {
	return cmp.Or(a.urgency()-b.urgency(), a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID))
}

func (s *Summary) urgency() int {
	if i := slices.Index(byUrgency[:], s.Attention); i >= 0 {
		return i
	} else if s.Phase == Active {
		return len(byUrgency)
	}
	return len(byUrgency) + 1
}
