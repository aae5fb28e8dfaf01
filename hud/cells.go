package hud

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// cellWidth is the most cells that text can take: some terminals measure a grapheme whole, and others add up its
// code points.
func cellWidth(text string) int { return cellWidthUpTo(text, math.MaxInt) }

// cellWidthUpTo may stop counting once it is over the limit.
func cellWidthUpTo(text string, limit int) (width int) {
	if isASCII(text) {
		return len(text)
	}
	for cluster := range clusters(text) {
		if width += max(ansi.StringWidth(cluster), ansi.StringWidthWc(cluster)); width > limit {
			break
		}
	}
	return width
}

// fitPrefix returns the longest prefix of whole graphemes that fits in width.
func fitPrefix(text string, width int) string {
	end := 0
	for cluster := range clusters(text) {
		if width -= cellWidth(cluster); width < 0 {
			break
		}
		end += len(cluster)
	}
	return text[:end]
}

// replaceAmbiguousEmoji replaces each emoji sequence whose width differs between terminals with "?".
func replaceAmbiguousEmoji(text string) string {
	if isASCII(text) {
		return text
	}
	var out strings.Builder
	for cluster := range clusters(text) {
		if strings.ContainsFunc(cluster, joinsEmoji) && ansi.StringWidth(cluster) != ansi.StringWidthWc(cluster) {
			cluster = "?"
		}
		out.WriteString(cluster)
	}
	return out.String()
}

// joinsEmoji is true of the joiner, the presentation selectors and the skin tones.
func joinsEmoji(r rune) bool {
	return r == '\u200d' || r == '\ufe0e' || r == '\ufe0f' || r >= 0x1f3fb && r <= 0x1f3ff
}

func clusters(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			cluster, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
			if !yield(cluster) {
				return
			}
			text = text[len(cluster):]
		}
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
