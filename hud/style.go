package hud

import (
	"image/color"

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
	return lipgloss.NewStyle().
		Foreground(colorOf(want.Foreground)).Background(colorOf(want.Background)).
		Bold(want.Bold).Faint(want.Faint).Reverse(want.Reverse).
		Render(text)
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
