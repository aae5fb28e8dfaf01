package session

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"agent-hud/session/mask"
)

// Limits on text, in bytes.
const (
	labelLimit   = 128
	previewLimit = 240
	pathLimit    = 1024
	scanLimit    = 1024 // how much of a long text a preview is made from
)

// Scrub strips control sequences from text and masks its secrets. Lines and tabs stay.
func Scrub(text string) string { return mask.Secrets(StripControls(text)) }

// Preview is the start of Scrub's result, on one line.
func Preview(text string) string { return previewOf(text, scanLimit) }

// previewOf looks at no more than so many bytes.
func previewOf(text string, scanned int) string {
	if text == "" {
		return ""
	}
	if len(text) <= scanned {
		return cut(oneLine(Scrub(text)), previewLimit)
	}
	text = oneLine(Scrub(strings.ToValidUTF8(text[:scanned], "")))
	// Half a secret may match no rule, so the word that the limit cuts is never shown.
	whole := strings.TrimRightFunc(text, func(r rune) bool { return r > ' ' && r < utf8.RuneSelf })
	return cut(whole+"…", previewLimit)
}

// clip keeps as much of a text as Preview looks at.
// It copies only to let go of a text that is much longer.
func clip(text string) string {
	if len(text) <= 4*scanLimit {
		return text[:min(len(text), scanLimit+1)]
	}
	return strings.Clone(text[:scanLimit+1])
}

// Label makes a name or an id fit to show. It masks nothing.
func Label(text string) string {
	if len(text) <= labelLimit && printablePrefix(text) == len(text) {
		return text
	}
	return cut(oneLine(StripControls(text)), labelLimit)
}

// printablePrefix is how many bytes of printable ASCII a text starts with. For nearly all text, that is all of it.
func printablePrefix(text string) int {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return i
		}
	}
	return len(text)
}

// StripControls strips all that a terminal would obey rather than show, except line
// feeds and tabs.
func StripControls(text string) string {
	if rest := text[printablePrefix(text):]; rest == "" || utf8.ValidString(rest) && !strings.ContainsFunc(rest, isControl) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return -1
		}
		return r
	}, stripEscapes(strings.ToValidUTF8(text, "\uFFFD")))
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r == 0x7f || r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func oneLine(text string) string {
	if !strings.ContainsAny(text, "\n\t") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// cut also copies, so that a short text does not keep a long line in memory.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
