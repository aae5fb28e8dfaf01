package hud

import (
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

func TestALoneCharacterIsAsWideAsByEitherMeasure(t *testing.T) {
	for r := rune(utf8.RuneSelf); r < 2*firstDisputedRune; r++ {
		if text := string(r); cellWidth(text) != max(ansi.StringWidth(text), ansi.StringWidthWc(text)) {
			t.Fatalf("%U takes %d cells", r, cellWidth(text))
		}
	}
}
