package session

import (
	"fmt"
	"strings"
	"testing"
)

func TestPreview(t *testing.T) {
	for text, want := range map[string]string{
		"TOK\x1b[0mEN=split":                       "TOKEN=•••",
		"\x1b[2J\x1b]2;title\amain.go\r\x9b\u202e": "main.go\uFFFD",
		"a\n\tb":                  "a b",
		strings.Repeat("认证", 400): strings.Repeat("认证", 40) + "…",
	} {
		if got := Preview(text); got != want || Preview(got) != got {
			t.Errorf("Preview(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPreviewNeverShowsTheHeadOfACutSecret(t *testing.T) {
	for _, secret := range []string{"ghp" + "_abcDEF123456abcDEF", "postgres://me:abcDEF123456@db", "TOKEN='abcDEF 123456'"} {
		for padding := range scanLimit + 10 {
			for _, filler := range []string{"\n", " "} {
				if got := Preview(clip(strings.Repeat(filler, padding) + secret)); strings.Contains(got, "abc") {
					t.Fatalf("after %d bytes: %q", padding, got)
				}
			}
		}
	}
}

func TestAJournalThatOlderRulesMaskedIsMaskedAgain(t *testing.T) {
	const leaked = "sqlcmd -P Winter2031x"
	var s State
	for _, kind := range []Kind{Prompted, ToolStarted, WaitStarted, AgentDescribed, TodosUpdated} {
		e, err := ParseRecord(fmt.Appendf(nil, `{"v":1,"kind":%q,"at":"2026-01-01T00:00:00Z","id":"1","name":"Bash","text":%q,"todos":[{"id":"1","text":%[2]q}]}`, kind, leaked))
		if err != nil {
			t.Fatal(err)
		}
		s.Apply(e)
	}
	if shown := fmt.Sprintf("%+v", s.Summary()); strings.Contains(shown, "Winter") || strings.Count(shown, "sqlcmd -P •••") != 7 {
		t.Errorf("got %s", shown)
	}
}
