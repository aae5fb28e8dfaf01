package session

import (
	"cmp"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// rewindsKept is how many rewinds are remembered. They only serve to refuse late events.
const rewindsKept = 32

// dropped is the stretches of the conversation that the model no longer sees.
type dropped struct {
	// Until is the last compaction, or rewind to an unknown point.
	Until   time.Time
	Rewinds []span // newest first
}

// span leaves out its end, which is when the conversation went on.
type span struct{ From, To time.Time }

func (d *dropped) add(e Event) {
	if e.BackTo.IsZero() {
		d.Until = value.Later(d.Until, e.At)
		return
	}
	d.Rewinds = insertRanked(d.Rewinds, span{e.BackTo, e.At}, rewindsKept, func(a, b span) int {
		return cmp.Or(b.To.Compare(a.To), a.From.Compare(b.From))
	})
}

func (d *dropped) has(at time.Time) bool { return !at.After(d.Until) || d.rewound(at) }

func (d *dropped) rewound(at time.Time) bool {
	return slices.ContainsFunc(d.Rewinds, func(s span) bool { return !at.Before(s.From) && at.Before(s.To) })
}
