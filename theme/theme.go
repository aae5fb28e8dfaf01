// Package theme names the pane's colours by role and holds its glyph sets. It is plain data, so the
// status line can use it without linking a UI library.
package theme

import (
	"strings"
	"unicode"
)

// Role says what a piece of text is for. The palette decides how that looks.
type Role uint8

// The roles. Warn and Bad are for what needs the user's attention.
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
	Alert // a badge that asks for the user's attention
	// The roles in a diff.
	Keyword
	Literal // a string or a number
	Removed
	AddedWord
	RemovedWord
	roles
)

// Theme is a palette with a glyph set.
type Theme struct {
	Palette
	Glyphs
}

// Color is an index into the terminal's 256 colours. Zero stands for the default colour.
type Color uint8

// Style is how text looks. The zero Style is plain.
type Style struct {
	Foreground, Background Color
	Bold, Faint, Reverse   bool
}

// Palette gives each role a style. The zero Palette adds none.
type Palette struct {
	styles [roles]Style
	// marksOnly holds the roles whose colour may be too weak for words.
	marksOnly [roles]bool
}

// Style returns the style of this text in this role.
func (p *Palette) Style(role Role, text string) Style {
	style := p.styles[role]
	if p.marksOnly[role] && strings.ContainsFunc(text, isAlphanumeric) {
		style.Foreground = 0
	}
	return style
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
