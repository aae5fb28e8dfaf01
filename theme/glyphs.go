package theme

// Glyphs is every shape that the pane draws.
type Glyphs struct {
	Live, Rest, Stop, Attention, Question string // a session or a server
	Running, Done, Failed, Skipped, Open  string // a row
	Prompt, Cursor                        string
	Ahead, Behind, Minus, Moved           string
	Unknown, Ellipsis, Dot                string
	Rule, Filled, Track                   string
	Levels                                []string // a sparkline's, lowest first
	Spinner                               []string
}

// Unicode needs no emoji and no patched font.
func Unicode() Glyphs {
	return Glyphs{
		Live: "●", Rest: "○", Stop: "■", Attention: "!", Question: "?",
		Running: "▸", Done: "✓", Failed: "×", Skipped: "–", Open: "○",
		Prompt: "›", Cursor: "▌",
		Ahead: "↑", Behind: "↓", Minus: "−", Moved: "→",
		Unknown: "–", Ellipsis: "…", Dot: "·",
		Rule: "─", Filled: "■", Track: "·",
		Levels:  []string{"▁", "▂", "▃", "▄", "▅", "▆", "▇"},
		Spinner: []string{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"},
	}
}

// ASCII is one cell a character in every terminal.
func ASCII() Glyphs {
	return Glyphs{
		Live: "*", Rest: "o", Stop: "#", Attention: "!", Question: "?",
		Running: ">", Done: "+", Failed: "x", Skipped: "-", Open: "o",
		Prompt: ">", Cursor: "|",
		Ahead: "+", Behind: "-", Minus: "-", Moved: ">",
		Unknown: "-", Ellipsis: "...", Dot: "|",
		Rule: "-", Filled: "#", Track: ".",
		Levels:  []string{"_", ".", "-", "=", "^"},
		Spinner: []string{"|", "/", "-", `\`},
	}
}
