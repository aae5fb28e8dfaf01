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
		"{ input = 1":                           "line 1",
		"1":                                     "both input and output",
		"{ input = 1 }":                         "both input and output",
		"{ input = 1, output = 1, cached = 1 }": `unknown key "cached"`,
		`{ input = "1", output = 1 }`:           "for input",
		"{ input = 1, output = -1 }":            "for output",
		"{ input = nan, output = 1 }":           "for input",
		"{ input = 1, output = 1, long = 2 }":   "long_over",
		"{ 1 = { input = 1, output = 1 } }":     "in quotes",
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
