// Package theme names the pane's colours by role and holds its glyph sets.
package theme

import (
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
)

// Role says what a piece of text is for. The palette decides how that looks.
type Role uint8

// The roles. Warn and Bad are for what needs the person's attention.
const (
	Text Role = iota
	Strong
	Muted
	Faint // rules and tracks, never words
	Accent
	Good
	Warn
	Bad
	Badge
	Alert // a badge that calls for the person
	roles
)

// Theme is a palette with a glyph set.
type Theme struct {
	Palette
	Glyphs
}

// Palette gives each role a style. The zero Palette adds none.
type Palette struct {
	styles [roles]lipgloss.Style
	// marksOnly holds the roles whose colour may be too weak for words.
	marksOnly [roles]bool
}

// Paint styles text, which must be a single line.
func (p *Palette) Paint(role Role, text string) string {
	style := p.styles[role]
	if p.marksOnly[role] && strings.ContainsFunc(text, isWordy) {
		style = style.UnsetForeground()
	}
	return style.Render(text)
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
