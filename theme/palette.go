package theme

// The first 16 colours are the terminal's own.
const red, green, yellow, magenta, cyan Color = 1, 2, 3, 5, 6

// colors holds indexes into the fixed part of the 256-colour table, which looks the same in every terminal and
// passes through a multiplexer unchanged.
type colors struct{ muted, faint, accent, good, warn, bad, keyword, literal, removed Color }

// Dark is for a dark background.
func Dark() Palette {
	p := paletteOf(colors{muted: 246, faint: 238, accent: 111, good: 114, warn: 215, bad: 210, keyword: 176, literal: 180, removed: 174})
	p.styles[AddedWord], p.styles[RemovedWord] = Style{Foreground: 194, Background: 22}, Style{Foreground: 224, Background: 52}
	p.styles[Badge] = Style{Foreground: 252, Background: 238}
	return p
}

// Light is for a light background.
func Light() Palette {
	p := paletteOf(colors{muted: 241, faint: 252, accent: 26, good: 28, warn: 130, bad: 160, keyword: 90, literal: 94, removed: 124})
	p.styles[AddedWord], p.styles[RemovedWord] = Style{Foreground: 22, Background: 157}, Style{Foreground: 88, Background: 224}
	p.styles[Badge] = Style{Foreground: 237, Background: 253}
	return p
}

// Neutral is for a background that is not known: its mid tones read on both
// black and white.
func Neutral() Palette {
	p := paletteOf(colors{muted: 244, faint: 244, accent: 32, good: 29, warn: 166, bad: 167, keyword: 134, literal: 130, removed: 167})
	p.styles[AddedWord], p.styles[RemovedWord] = Style{Foreground: 231, Background: 28}, Style{Foreground: 231, Background: 124}
	p.styles[Faint].Faint = true
	p.styles[Badge] = Style{Foreground: 231, Background: 241}
	return p
}

// ANSI uses the terminal's own 16 colours. Cyan, green and yellow are often too pale on white, so they are used for
// marks and not for words.
func ANSI() Palette {
	p := Mono()
	p.styles[Accent].Foreground = cyan
	p.styles[Good].Foreground = green
	p.styles[Warn].Foreground = yellow
	p.styles[Bad].Foreground = red
	p.styles[Alert].Foreground = red
	p.styles[Keyword].Foreground = magenta
	p.styles[Removed].Foreground = red
	p.styles[RemovedWord].Foreground = red
	p.marksOnly = [roles]bool{Accent: true, Good: true, Warn: true}
	return p
}

// Mono uses bold, faint and reverse, and no colour.
func Mono() Palette {
	return Palette{styles: [roles]Style{
		Strong: {Bold: true},
		Muted:  {Faint: true},
		Faint:  {Faint: true},
		Warn:   {Bold: true},
		Bad:    {Bold: true},
		Badge:  {Reverse: true, Faint: true},
		Alert:  {Reverse: true, Bold: true},

		Keyword:     {Bold: true},
		AddedWord:   {Reverse: true},
		RemovedWord: {Reverse: true},
	}}
}

func paletteOf(c colors) Palette {
	return Palette{styles: [roles]Style{
		Strong: {Bold: true},
		Muted:  {Foreground: c.muted},
		Faint:  {Foreground: c.faint},
		Accent: {Foreground: c.accent},
		Good:   {Foreground: c.good},
		Warn:   {Foreground: c.warn},
		Bad:    {Foreground: c.bad},
		Alert:  {Foreground: 16, Background: 215, Bold: true},

		Keyword: {Foreground: c.keyword},
		Literal: {Foreground: c.literal},
		Removed: {Foreground: c.removed},
	}}
}
