package host

import "agent-hud/session"

// Source reads the agent's own records of one session.
type Source interface {
	// Read emits what is new. It stops early, reporting more, rather than take long.
	Read(emit func(session.Event)) (more bool, err error)
	// Paths lists the files and directories that Read looks at.
	Paths() []string
}
