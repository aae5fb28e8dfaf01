package format

import "testing"

func TestModelName(t *testing.T) {
	for id, want := range map[string]string{
		"":                         "",
		"claude-opus-5-6":          "Claude Opus 5.6",
		"claude-sonnet-4-6[1m]":    "Claude Sonnet 4.6",
		"claude-opus-4-20250514":   "Claude Opus 4",
		"claude-3-5-haiku-latest":  "Claude 3.5 Haiku",
		"claude-opus-4-1@20250805": "Claude Opus 4.1",
		"us.anthropic.claude-sonnet-4-5-20250929-v1:0": "Claude Sonnet 4.5",
		"global.anthropic.claude-opus-4-6-v1:0":        "Claude Opus 4.6",
		"gpt-5.1":                                      "GPT 5.1",
		"gpt-4o-2024-08-06":                            "GPT 4o",
		"openai/gpt-5.1-codex":                         "GPT 5.1 Codex",
		"google/gemini-2.5-pro":                        "Gemini 2.5 Pro",
		"llama3.1:8b":                                  "Llama3.1:8b",
		"deepseek-v3":                                  "Deepseek v3",
		"o3":                                           "o3",
		"odd/":                                         "odd/",
	} {
		if got := ModelName(id); got != want {
			t.Errorf("ModelName(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestShortModelName(t *testing.T) {
	for id, want := range map[string]string{
		"claude-opus-5-6":         "Opus 5.6",
		"claude-3-5-haiku-latest": "Claude 3.5 Haiku",
		"gpt-5.5":                 "GPT 5.5",
		"gpt-6.2-sol":             "GPT 6.2 Sol",
		"gpt-5.4-mini-2026-03-17": "GPT 5.4 Mini",
		"models/gemini-3.1-pro-preview-customtools": "Gemini 3.1 Pro",
		"gemini-4-argon": "Gemini 4 Argon",
	} {
		if got := ShortModelName(id); got != want {
			t.Errorf("ShortModelName(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	for n, want := range map[int]string{
		0: "0", 7: "7", 999: "999", 1000: "1k", 1450: "1.4k", 9960: "10k", 14_558: "15k",
		999_499: "999k", 999_500: "1M", 1_191_744: "1.2M", 2_500_000_000: "2.5B",
	} {
		if got := Tokens(n); got != want {
			t.Errorf("Tokens(%d) = %q, want %q", n, got, want)
		}
	}
}

func TestASmallCostIsNotShownAsFree(t *testing.T) {
	for usd, want := range map[float64]string{0: "$0.00", 0.0002: "$0.001", 0.004: "$0.004", 0.1208: "$0.12"} {
		if got := Dollars(usd); got != want {
			t.Errorf("Dollars(%v) = %q, want %q", usd, got, want)
		}
	}
}
