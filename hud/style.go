package hud

import (
	"image/color"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"agent-hud/theme"
)

// render styles one line of text for its role.
func render(palette *theme.Palette, role theme.Role, text string) string {
	want := palette.Style(role, text)
	if want == (theme.Style{}) {
		return text
	}
	codes := codesOf(want)
	return codes.begin + text + codes.end
}

// escapeCodes are what goes around a text of one style.
type escapeCodes struct{ begin, end string }

// knownCodes holds them by theme.Style. Rendering each text with Lip Gloss takes a quarter of a frame's time.
var knownCodes sync.Map

func codesOf(style theme.Style) escapeCodes {
	if codes, known := knownCodes.Load(style); known {
		return codes.(escapeCodes)
	}
	const text = "_"
	begin, end, _ := strings.Cut(lipgloss.NewStyle().
		Foreground(colorOf(style.Foreground)).Background(colorOf(style.Background)).
		Bold(style.Bold).Faint(style.Faint).Reverse(style.Reverse).
		Render(text), text)
	knownCodes.Store(style, escapeCodes{begin, end})
	return escapeCodes{begin, end}
}

func colorOf(c theme.Color) color.Color {
	switch {
	case c == 0:
		return lipgloss.NoColor{}
	case c < 16:
		return ansi.BasicColor(c)
	}
	return lipgloss.ANSIColor(c)
}

// colorsOf is the theme.Terminal.Colors of a terminal with this profile.
func colorsOf(profile colorprofile.Profile) int {
	switch {
	case profile < colorprofile.ANSI:
		return 0
	case profile == colorprofile.ANSI:
		return 16
	}
	return 256
}

func backgroundOf(msg tea.BackgroundColorMsg) theme.Background {
	if msg.IsDark() {
		return theme.DarkBackground
	}
	return theme.LightBackground
}
