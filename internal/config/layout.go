package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Sections names the pane's sections, in their default order.
func Sections() []string {
	return []string{"context", "cost", "sessions", "todos", "tools", "agents", "files", "mcp", "graph"}
}

// Layout is how the sections are arranged. The zero Layout is the default.
type Layout struct {
	// Order comes first. The sections that it leaves out follow.
	Order  []string `json:"order"`
	Folded []string `json:"folded"`
	Hidden []string `json:"hidden"`
}

// All lists every section in order.
func (l Layout) All() (names []string) {
	for _, name := range slices.Concat(l.Order, Sections()) {
		if !slices.Contains(names, name) && slices.Contains(Sections(), name) {
			names = append(names, name)
		}
	}
	return names
}

// sections reads a TOML array, or names with commas between.
func sections(into *[]string) func(string) error {
	return func(text string) error {
		names := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",[]", r) })
		if slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(Sections(), name) }) {
			return fmt.Errorf("must list some of %s", strings.Join(Sections(), ", "))
		}
		*into = names
		return nil
	}
}
