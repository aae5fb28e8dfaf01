package session

import "strings"

const (
	escape = 0x1b
	bell   = 0x07
	// Either of these aborts a sequence.
	cancel, substitute = 0x18, 0x1a
)

// stripEscapes removes ECMA-48 escape sequences, so that their parameters do not show as text. The
// libraries that do this build tables at start-up, which every hook would pay for.
func stripEscapes(text string) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(text, string(rune(escape)))
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		text = after[sequenceLength(after):]
	}
}

// sequenceLength measures the sequence that follows an escape character. A malformed one ends before
// the first byte that does not belong.
func sequenceLength(text string) int {
	if text == "" {
		return 0
	}
	switch text[0] {
	case '[': // a control sequence, such as a colour
		return 1 + throughFinal(text[1:], '?')
	case ']', 'P', 'X', '^', '_': // a string, such as a title, up to the next escape
		for i := range len(text) {
			if c := text[i]; c == escape || c == cancel || c == substitute || c == bell && text[0] == ']' {
				return i
			}
		}
		return len(text)
	}
	return throughFinal(text, '/')
}

// throughFinal counts the parameter bytes, from space to lastParameter, and the final byte after them.
func throughFinal(text string, lastParameter byte) (n int) {
	for n < len(text) && text[n] >= ' ' && text[n] <= lastParameter {
		n++
	}
	if n < len(text) && text[n] > lastParameter && text[n] <= '~' {
		n++
	}
	return n
}
