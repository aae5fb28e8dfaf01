package host

import (
	"cmp"

	"agent-hud/session"
)

// Source reads the agent's own records of one session.
type Source interface {
	// Read emits what is new, and nothing if nothing is. It stops early, reporting
	// more, rather than take long. It returns fifo.ErrRewritten if records that it
	// has read have changed; the caller then starts over with a new Source.
	Read(emit func(session.Event)) (more bool, err error)
	// Paths lists the files and directories that Read looks at.
	Paths() []string
	// Progress points to all that the Source remembers between reads. A checkpoint
	// stores it, and decodes it into a new Source's Progress to go on from there.
	// So its fields are exported, and it holds no unmasked text.
	Progress() any
}

// Poller is a Source that at times awaits something that changes no file.
type Poller interface {
	// NeedsPolling reports that Read should be called again soon, whether or not its paths change.
	NeedsPolling() bool
}

// ReadBudget is the most that a Source reads of one file in one Read.
const ReadBudget = 1 << 20

// WithOrigin copies the session, agent and source from origin, and the time unless e
// has its own. It returns the event sanitized.
func WithOrigin(e, origin session.Event) session.Event {
	e.At, e.Session, e.Agent, e.FromTranscript = cmp.Or(e.At, origin.At), origin.Session, origin.Agent, origin.FromTranscript
	return e.Sanitize()
}
