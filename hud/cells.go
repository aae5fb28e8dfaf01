package hud

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// firstDisputedRune is where the two measures of a lone character begin to differ, if ambiguousIsNarrow.
const firstDisputedRune = 0x10000

// ambiguousIsNarrow is false if the user has set RUNEWIDTH_EASTASIAN.
var ambiguousIsNarrow = max(ansi.StringWidth("·"), ansi.StringWidthWc("·")) == 1

// cellWidth is the most cells that text can take: some terminals measure a grapheme whole, and others add up its
// code points.
func cellWidth(text string) int { return cellWidthUpTo(text, math.MaxInt) }

// cellWidthUpTo may stop counting once it is over the limit.
func cellWidthUpTo(text string, limit int) (width int) {
	if isASCII(text) {
		return len(text)
	}
	for cluster := range clusters(text) {
		if width += clusterWidth(cluster); width > limit {
			break
		}
	}
	return width
}

func clusterWidth(cluster string) int {
	switch r, size := utf8.DecodeRuneInString(cluster); {
	case len(cluster) == 1:
		return 1
	case size == len(cluster) && r < firstDisputedRune && ambiguousIsNarrow: // The other measure first fills a table of a megabyte.
		return ansi.StringWidth(cluster)
	}
	return max(ansi.StringWidth(cluster), ansi.StringWidthWc(cluster))
}

// fitPrefix returns the longest prefix of whole graphemes that fits in width.
func fitPrefix(text string, width int) string {
	end := 0
	for cluster := range clusters(text) {
		if width -= clusterWidth(cluster); width < 0 {
			break
		}
		end += len(cluster)
	}
	return text[:end]
}

// replaceAmbiguousEmoji replaces each emoji sequence whose width differs between terminals with "?".
func replaceAmbiguousEmoji(text string) string {
	if !strings.ContainsFunc(text, joinsEmoji) {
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
			cluster := text[:1]
			if !isASCII(text[:min(2, len(text))]) { // Only other characters combine.
				cluster, _ = ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
			}
			if !yield(cluster) {
				return
			}
			text = text[len(cluster):]
		}
	}
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
