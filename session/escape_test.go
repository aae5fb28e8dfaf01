package session

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestStripControlsAgreesWithATerminalParser(t *testing.T) {
	pieces := []string{
		"plain", " ", "\n", "認証", "[0m", "\\", "\x1b[m", "\x1b[38;5;246m", "\x1b[?25l", "\x1b[1 q", "\x1b7", "\x1b(B",
		"\x1b]0;title\a", "\x1b]8;;https://example.com\x1b\\", "\x1bPq#0\x1b\\", "\x1b_Ga=T\x1b\\",
	}
	seedRapid()
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if got, want := StripControls(text), ansi.Strip(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestStripControlsOnBrokenSequences(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b":             "a",
		"a\x1b[38;5":        "a",
		"a\x1b]0;no end":    "a",
		"a\x1b]0;x\x18b":    "ab",
		"a\x1b\x1b[1mb":     "ab",
		"a\x1b[1認証":         "a認証",
		"a\x1b]0;認証\x1b\\b": "ab",
	} {
		if got := StripControls(text); got != want {
			t.Errorf("StripControls(%q) = %q, want %q", text, got, want)
		}
	}
}
