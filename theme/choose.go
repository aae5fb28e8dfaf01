package theme

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Background is the background that a terminal reported. Many report none.
type Background uint8

// The backgrounds.
const (
	UnknownBackground Background = iota
	DarkBackground
	LightBackground
)

// Terminal describes the terminal that the pane is drawn in.
type Terminal struct {
	Getenv     func(string) string
	Colors     int // how many it can show: 0, 16, or 256 for any more
	Background Background
}

// Choose returns the named palette and glyph set. For any other name, such as
// "auto", it picks what suits the terminal.
func Choose(palette, glyphs string, t Terminal) *Theme {
	th := &Theme{t.palette(palette), Unicode()}
	if glyphs == "ascii" || glyphs != "unicode" && t.needsASCII() {
		th.Glyphs = ASCII()
	}
	return th
}

func (t Terminal) palette(name string) Palette {
	switch {
	case name == "none", t.Colors == 0, t.Getenv("NO_COLOR") != "":
		return Mono()
	case name == "ansi", t.Colors == 16:
		return ANSI()
	case name == "dark", name != "light" && t.Background == DarkBackground:
		return Dark()
	case name == "light", t.Background == LightBackground:
		return Light()
	default:
		return Neutral()
	}
}

// needsASCII reports whether rules and bars may be missing, or two cells wide
// as many East Asian terminals draw them.
func (t Terminal) needsASCII() bool {
	locale := strings.ToLower(cmp.Or(t.Getenv("LC_ALL"), t.Getenv("LC_CTYPE"), t.Getenv("LANG")))
	if _, charset, named := strings.Cut(locale, "."); named && !strings.HasPrefix(charset, "utf") || t.Getenv("TERM") == "linux" {
		return true
	}
	if wide, err := strconv.ParseBool(t.Getenv("RUNEWIDTH_EASTASIAN")); err == nil {
		return wide
	}
	language, _, _ := strings.Cut(locale, "_")
	return slices.Contains([]string{"ja", "ko", "zh"}, language)
}
