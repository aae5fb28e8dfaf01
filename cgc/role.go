package cgc

import "agent-hud/theme"

// Role is the colour that a state is shown in.
func (s State) Role() theme.Role {
	switch s {
	case Clean:
		return theme.Good
	case Drift:
		return theme.Warn
	case Corrupt:
		return theme.Bad
	case Indexing, Rebuilding, Syncing:
		return theme.Accent
	default:
		return theme.Muted
	}
}
