package theme

import "charm.land/lipgloss/v2"

// inks are indexes into the fixed part of the 256-colour table, which looks the
// same in every terminal and passes through a multiplexer unchanged.
type inks struct{ muted, faint, accent, good, warn, bad lipgloss.ANSIColor }

// Dark is for a dark background.
func Dark() Palette {
	p := inked(inks{muted: 246, faint: 238, accent: 111, good: 114, warn: 215, bad: 210})
	p.styles[Badge] = ink(252).Background(lipgloss.ANSIColor(238))
	return p
}

// Light is for a light background.
func Light() Palette {
	p := inked(inks{muted: 241, faint: 252, accent: 26, good: 28, warn: 130, bad: 160})
	p.styles[Badge] = ink(237).Background(lipgloss.ANSIColor(253))
	return p
}

// Neutral is for a background that is not known: its mid tones read on both
// black and white.
func Neutral() Palette {
	p := inked(inks{muted: 244, faint: 244, accent: 32, good: 29, warn: 166, bad: 167})
	p.styles[Faint] = p.styles[Faint].Faint(true)
	p.styles[Badge] = ink(231).Background(lipgloss.ANSIColor(241))
	return p
}

// ANSI uses the terminal's own 16 colours. Many terminals' cyan, green and
// yellow are pale on white, so those colour marks and leave words alone.
func ANSI() Palette {
	p := Mono()
	p.styles[Accent] = p.styles[Accent].Foreground(lipgloss.Cyan)
	p.styles[Good] = p.styles[Good].Foreground(lipgloss.Green)
	p.styles[Warn] = p.styles[Warn].Foreground(lipgloss.Yellow)
	p.styles[Bad] = p.styles[Bad].Foreground(lipgloss.Red)
	p.styles[Alert] = p.styles[Alert].Foreground(lipgloss.Red)
	p.marksOnly = [roles]bool{Accent: true, Good: true, Warn: true}
	return p
}

// Mono has weight but no colour.
func Mono() Palette {
	plain := lipgloss.NewStyle()
	return Palette{styles: [roles]lipgloss.Style{
		Strong: plain.Bold(true),
		Muted:  plain.Faint(true),
		Faint:  plain.Faint(true),
		Warn:   plain.Bold(true),
		Bad:    plain.Bold(true),
		Badge:  plain.Reverse(true).Faint(true),
		Alert:  plain.Reverse(true).Bold(true),
	}}
}

func inked(c inks) Palette {
	return Palette{styles: [roles]lipgloss.Style{
		Strong: lipgloss.NewStyle().Bold(true),
		Muted:  ink(c.muted),
		Faint:  ink(c.faint),
		Accent: ink(c.accent),
		Good:   ink(c.good),
		Warn:   ink(c.warn),
		Bad:    ink(c.bad),
		Alert:  ink(16).Background(lipgloss.ANSIColor(215)).Bold(true),
	}}
}

func ink(c lipgloss.ANSIColor) lipgloss.Style { return lipgloss.NewStyle().Foreground(c) }
