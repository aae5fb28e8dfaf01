package price

import "testing"

func TestCanonical(t *testing.T) {
	for name, want := range map[string]string{
		"claude-opus-5-6[1m]":                          "claude-opus-5-6",
		"claude-sonnet-4-5-20250929":                   "claude-sonnet-4-5",
		"claude-sonnet-4-5@20250929":                   "claude-sonnet-4-5",
		"us.anthropic.claude-sonnet-4-5-20250929-v1:0": "claude-sonnet-4-5",
		"global.anthropic.claude-opus-4-6-v1":          "claude-opus-4-6",
		"claude-3-5-sonnet-v2@20241022":                "claude-3-5-sonnet",
		"arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-3-haiku-20240307-v1:0": "claude-3-haiku",
	} {
		if got := Canonical(name); got != want {
			t.Errorf("Canonical(%q) = %q", name, got)
		}
	}
}
