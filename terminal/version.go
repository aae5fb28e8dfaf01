package terminal

import (
	"cmp"

	"agent-hud/internal/registry"
)

// Requirement is the oldest version of a terminal that we support.
type Requirement struct {
	// Command prints the terminal's version.
	Command []string
	Oldest  string
	// Tested means that we have run Oldest, and an older one may work too. Otherwise Oldest
	// is the first version whose reference has every command that we use.
	Tested bool
}

// A versioned multiplexer has a program that prints its version.
type versioned interface {
	requirement() Requirement
}

// RequirementOf is for the pane's terminal or, with no pane, for the tmux that `run` would open.
func RequirementOf(pane registry.PaneID) (Requirement, bool) {
	pane.Kind = cmp.Or(pane.Kind, tmux{}.name())
	m, _ := multiplexerOf(pane)
	if v, ok := m.(versioned); ok {
		return v.requirement(), true
	}
	return Requirement{}, false
}

func (tmux) requirement() Requirement {
	return Requirement{Command: []string{"tmux", "-V"}, Oldest: "3.2a", Tested: true}
}

func (zellij) requirement() Requirement {
	return Requirement{Command: []string{"zellij", "--version"}, Oldest: "0.43.1", Tested: true}
}

func (kitty) requirement() Requirement {
	return Requirement{Command: []string{"kitty", "--version"}, Oldest: "0.26.5", Tested: true}
}

func (wezterm) requirement() Requirement {
	return Requirement{Command: []string{"wezterm", "--version"}, Oldest: "20230326"}
}
