package theme

import (
	"image/color"
	"math"
	"reflect"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
)

// contrast is the WCAG ratio: 4.5 is asked of body text, and 3 of the rest.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))
}

func TestTextHasEnoughContrast(t *testing.T) {
	charcoal := color.Gray{Y: 0x1e}
	for _, c := range []struct {
		name        string
		palette     Palette
		backgrounds []color.Color
		least       float64
	}{
		{"dark", Dark(), []color.Color{color.Black, charcoal}, 4.5},
		{"light", Light(), []color.Color{color.White}, 4.5},
		// No colour reaches 4.5 on both white and charcoal.
		{"neutral", Neutral(), []color.Color{color.White, color.Black, charcoal}, 3.5},
	} {
		for _, role := range []Role{Muted, Accent, Good, Warn, Bad, Badge, Alert, Keyword, Literal, Removed, AddedWord, RemovedWord} {
			style := c.palette.styles[role]
			for _, background := range c.backgrounds {
				if style.Background != 0 {
					background = lipgloss.ANSIColor(style.Background)
				}
				if ratio := contrast(lipgloss.ANSIColor(style.Foreground), background); ratio < c.least {
					t.Errorf("%s: role %d has a contrast of %.1f on %v", c.name, role, ratio, background)
				}
			}
		}
	}
}

func TestANSIColoursMarksButNotWords(t *testing.T) {
	p := ANSI()
	if mark, words := p.Style(Warn, "!"), p.Style(Warn, "behind"); mark.Foreground != yellow || words.Foreground != 0 {
		t.Errorf("want yellow on a mark and not on words, got %v and %v", mark, words)
	}
}

func TestChoose(t *testing.T) {
	const many = 256
	for _, c := range []struct {
		palette, glyphs, env string
		colors               int
		background           Background
		want                 Theme
	}{
		{"auto", "auto", "", many, UnknownBackground, Theme{Neutral(), Unicode()}},
		{"auto", "auto", "LANG=en_GB.UTF-8", many, DarkBackground, Theme{Dark(), Unicode()}},
		{"auto", "auto", "LANG=C.utf8", many, LightBackground, Theme{Light(), Unicode()}},
		{"light", "ascii", "", many, DarkBackground, Theme{Light(), ASCII()}},
		{"dark", "unicode", "LANG=ja_JP.UTF-8", many, LightBackground, Theme{Dark(), Unicode()}},
		{"dark", "auto", "TERM=linux", 16, DarkBackground, Theme{ANSI(), ASCII()}},
		{"ansi", "auto", "LC_ALL=zh_CN.UTF-8", many, DarkBackground, Theme{ANSI(), ASCII()}},
		{"none", "auto", "LANG=de_DE.ISO-8859-1", many, DarkBackground, Theme{Mono(), ASCII()}},
		{"dark", "auto", "NO_COLOR=yes", many, DarkBackground, Theme{Mono(), Unicode()}},
		{"auto", "auto", "RUNEWIDTH_EASTASIAN=1", 0, UnknownBackground, Theme{Mono(), ASCII()}},
	} {
		name, value, _ := strings.Cut(c.env, "=")
		getenv := func(key string) string { return map[string]string{name: value}[key] }
		if got := Choose(c.palette, c.glyphs, Terminal{getenv, c.colors, c.background}); !reflect.DeepEqual(*got, c.want) {
			t.Errorf("wrong theme for %s, %s, %q, %v, background %d", c.palette, c.glyphs, c.env, c.colors, c.background)
		}
	}
}
