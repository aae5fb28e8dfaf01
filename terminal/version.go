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
	Basis   Basis
}

// Basis is what is known of the oldest version.
type Basis int

// Only the last rules out the versions before it.
const (
	BasisTested   Basis = iota // we have run it
	BasisChecked               // we have checked our commands against its reference
	BasisRequired              // it is the first whose reference has every command that we use
)

// A versioned multiplexer has a program that prints its version. cmux's TUI is not one: its 0.13.4 prints 0.1.0.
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
	return Requirement{Command: []string{"tmux", "-V"}, Oldest: "3.2a", Basis: BasisTested}
}

func (zellij) requirement() Requirement {
	return Requirement{Command: []string{"zellij", "--version"}, Oldest: "0.43.1", Basis: BasisTested}
}

func (kitty) requirement() Requirement {
	return Requirement{Command: []string{"kitty", "--version"}, Oldest: "0.26.5", Basis: BasisTested}
}

func (wezterm) requirement() Requirement {
	return Requirement{Command: []string{"wezterm", "--version"}, Oldest: "20230326", Basis: BasisRequired}
}

func (herdr) requirement() Requirement {
	return Requirement{Command: []string{"herdr", "--version"}, Oldest: "0.8.2", Basis: BasisChecked}
}

func (ghostty) requirement() Requirement {
	return Requirement{Command: []string{"ghostty", "--version"}, Oldest: "1.3", Basis: BasisRequired}
}
