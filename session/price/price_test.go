package price

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"agent-hud/session"
)

// tableWith loads the table of a user whose prices.toml holds text.
func tableWith(t *testing.T, text string) *Table {
	t.Helper()
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	if err := os.CopyFS(home, fstest.MapFS{filepath.Join("agent-hud", fileName): {Data: []byte(text)}}); err != nil {
		t.Fatal(err)
	}
	return Load()
}

const unpriced = -1

func costOf(table *Table, r Request) float64 {
	if cost := table.Cost(r); cost != nil {
		return cost.USD()
	}
	return unpriced
}

func TestShippedPrices(t *testing.T) {
	table := tableWith(t, "")
	if table.Problems != nil {
		t.Fatal(table.Problems)
	}
	type usage = session.Usage
	for name, c := range map[string]struct {
		request Request
		usd     float64
	}{
		"every rate":         {Request{Model: "claude-opus-5-6", Usage: usage{Input: 1e6, Output: 1e5, CacheRead: 1e4, CacheWrite: 1100}, Billing: session.Billing{HourWrites: 100}}, 6.0078},
		"on Bedrock":         {Request{Model: "us.anthropic.claude-opus-4-20250514-v1:0", Usage: usage{Input: 1000}}, 0.015},
		"at the threshold":   {Request{Model: "claude-haiku-5-5", Usage: usage{Input: 100_000, Output: 1000}}, 0.0105},
		"over it, by cache":  {Request{Model: "claude-haiku-5-5", Usage: usage{Input: 1000, CacheRead: 100_000}}, 0.0055},
		"long, with no tier": {Request{Model: "claude-sonnet-4-5[1m]", Usage: usage{Input: 900_000}}, 2.7},
		"fast":               {Request{Model: "claude-opus-4-7", Usage: usage{Input: 1000}, Billing: session.Billing{Fast: true}}, 0.03},
		"fast, with no rate": {Request{Model: "claude-haiku-4-5", Usage: usage{Input: 1000}, Billing: session.Billing{Fast: true}}, unpriced},
		"searches in the US": {Request{Model: "claude-opus-5-6", Usage: usage{Input: 1000}, Billing: session.Billing{Searches: 2, USOnly: true}}, 0.0244},
		"a later model":      {Request{Model: "claude-opus-5-7", Usage: usage{Input: 1000}}, unpriced},
	} {
		if got := costOf(table, c.request); got != c.usd {
			t.Errorf("%s: $%v, want $%v", name, got, c.usd)
		}
	}
}

func TestListedPrices(t *testing.T) {
	table := tableWith(t, "")
	short, long := session.Usage{Input: 2000, CacheRead: 198_000, Output: 1000}, session.Usage{Input: 100_000, CacheRead: 200_000, Output: 1000}
	for _, c := range []struct {
		model string
		usage session.Usage
		usd   float64
	}{
		{"gpt-6.2-sol", short, 0.0338},
		{"gpt-6.2-sol", long, 0.455},
		{"gpt-6.2-sol", session.Usage{CacheWrite: 1000}, 0.0025},
		{"openrouter/openai/GPT-6.2-sol", short, 0.0338},
		{"us.openai.gpt-6.2-sol", short, 0.0338},
		{"gpt-5.4-mini-2026-03-17", short, 0.02085},
		{"gpt-4o-2024-08-06", short, 0.2625},
		{"models/gemini-3.1-pro-preview", short, 0.0556},
		{"publishers/google/models/gemini-3.1-pro-preview", long, 0.498},
		{"gemini-3.5-flash", long, 0.189},
		{"gpt-5.5-pro", short, unpriced}, // It has no cache.
		{"gpt-4o-2024-05-13", short, unpriced},
		{"gpt-6.2", short, unpriced},
		{"gpt-6.2-sol-mini", short, unpriced},
		{"gpt-6.2-sol-v2", short, unpriced},
		{"openai/gpt-6.2-sol:free", short, unpriced},
		{"ft:gpt-4o-mini:acme::1", short, unpriced},
		{"gemini-flash-latest", short, unpriced},
		{"gemma-4-31b-it", session.Usage{Input: 1}, unpriced},
		{"", short, unpriced},
		{"zz", short, unpriced},
	} {
		if got := costOf(table, Request{Model: c.model, Usage: c.usage}); got != c.usd {
			t.Errorf("%s, %+v: $%v, want $%v", c.model, c.usage, got, c.usd)
		}
	}
}

func TestTheLicenceNamesTheListingsVersionAndDate(t *testing.T) {
	licence, _ := os.ReadFile("LICENSE.pi-ai")
	for part := range strings.SplitSeq(listingsOrigin, ", ") {
		if !strings.Contains(string(licence), part) {
			t.Errorf("LICENSE.pi-ai lacks %q", part)
		}
	}
}

func TestAUsersTierReplacesAListedOne(t *testing.T) {
	const tier = `"gpt-6.2-sol" = { input = 1, output = 10, long_over = 10, long = 2`
	for rest, want := range map[string]float64{" }": 22, ", long_output = 3 }": 32} {
		request := Request{Model: "openai/gpt-6.2-sol-2026-12-01", Usage: session.Usage{Input: 1e6, Output: 1e6}}
		if got := costOf(tableWith(t, tier+rest), request); got != want {
			t.Errorf("%s: $%v, want $%v", tier+rest, got, want)
		}
	}
}

func TestUserPricesAddAndReplace(t *testing.T) {
	table := tableWith(t, "\uFEFFclaude-opus-5-6 = { input = 1, output = 1 }\r\n[\"Lab/Large-2.1-v3\"]\r\nInput = 2.5\r\noutput = 10\r\n")
	for _, c := range []struct {
		model string
		usage session.Usage
		usd   float64
	}{
		{"lab/large-2.1-v3", session.Usage{Input: 1e6, Output: 1e6}, 12.5},
		{"lab/large-2.1-v3", session.Usage{CacheRead: 1}, unpriced},
		{"lab/large-2.1-v4", session.Usage{Input: 1e6}, unpriced},
		{"claude-opus-5-6[1m]", session.Usage{Input: 1e6}, 1},
		{"claude-sonnet-5-6", session.Usage{Input: 1e6}, 2},
	} {
		if got := costOf(table, Request{Model: c.model, Usage: c.usage}); got != c.usd || table.Problems != nil {
			t.Errorf("%s, %+v: $%v, want $%v; %v", c.model, c.usage, got, c.usd, table.Problems)
		}
	}
}

func TestABadPriceIsReportedAndIgnored(t *testing.T) {
	for value, want := range map[string]string{
		"{ input = 1":                                "line 1",
		"1":                                          "both input and output",
		"{ input = 1 }":                              "both input and output",
		"{ input = 1, output = 1, cached = 1 }":      `unknown key "cached"`,
		`{ input = "1", output = 1 }`:                "for input",
		"{ input = 1, output = -1 }":                 "for output",
		"{ input = nan, output = 1 }":                "for input",
		"{ input = 1, output = 1, long = 2 }":        "long_over",
		"{ input = 1, output = 1, long_output = 2 }": "long_over",
		"{ 1 = { input = 1, output = 1 } }":          "in quotes",
	} {
		table := tableWith(t, "claude-opus-5-6 = "+value)
		if len(table.Problems) != 1 || !strings.Contains(table.Problems[0], want) || !strings.HasPrefix(table.Problems[0], fileName) {
			t.Errorf("%s: got %q, want %q", value, table.Problems, want)
		}
		if got := costOf(table, Request{Model: "claude-opus-5-6", Usage: session.Usage{Input: 1e6}}); got != 4 {
			t.Errorf("%s: $%v", value, got)
		}
	}
}

func TestCanonical(t *testing.T) {
	for name, want := range map[string]string{
		"claude-opus-5-6[1m]":                          "claude-opus-5-6",
		"openai/gpt-5.1-2025-11-13":                    "gpt-5.1",
		"deep-research-preview-04-2026":                "deep-research-preview-04-2026",
		"claude-opus-4-0":                              "claude-opus-4",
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
