package hud

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/exp/golden"

	"agent-hud/history/index"
	"agent-hud/history/usage"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/theme"
)

func spentSum(usd float64, unpriced ...string) usage.Sum {
	n := int(usd*1000) + 40
	sum := usage.Sum{Usage: session.Usage{Input: n, Output: 9 * n, CacheRead: 900 * n, CacheWrite: 50 * n}, Unpriced: unpriced}
	if usd > 0 {
		sum.USD = &usd
	}
	return sum
}

func usageTables() []usage.Table {
	table := func(q usage.Query, labels ...string) usage.Table {
		t := usage.Table{Query: q, Total: spentSum(1412.502, "own-model")}
		for i, sum := range []usage.Sum{spentSum(1000), spentSum(412.5, "own-model"), spentSum(0.002), spentSum(0, "own-model")} {
			label, name, _ := strings.Cut(labels[i], " ")
			t.Rows = append(t.Rows, usage.Row{Key: label, Label: label, Name: name, Sum: sum})
		}
		return t
	}
	since := usage.Days{First: time.Date(2026, 12, 28, 0, 0, 0, 0, time.UTC)}
	return []usage.Table{
		table(usage.Query{By: usage.ByDay, Days: since}, "2026-12-28", "2026-12-29", "2026-12-31", "2027-01-01"),
		table(usage.Query{By: usage.BySession}, "f3a9c2d1 注文の合計を修正して、テストを追加してください", "0b7e11aa Publish \x1b[31m1.4", "77c0d9e2", ""),
	}
}

func TestUsageTable(t *testing.T) {
	var out strings.Builder
	for _, table := range usageTables() {
		for _, width := range []int{100, 80, 50, 30} {
			s := scene{th: &theme.Theme{Glyphs: theme.Unicode()}, width: width}
			if width == 50 {
				s.th.Glyphs = theme.ASCII()
			}
			fmt.Fprintf(&out, "== by %s at %d\n%s\n", table.By, width, s.paint(s.usageTable(table)).content)
		}
	}
	golden.RequireEqual(t, out.String())
}

func TestUsageTableLosesNoFigureToTheWidth(t *testing.T) {
	for _, table := range usageTables() {
		for width := 16; width < 140; width++ {
			for _, l := range (scene{th: dark(), width: width}).usageTable(table) {
				if l.width() > width-2 {
					t.Fatalf("at %d: %q", width, l)
				}
			}
		}
	}
}

func TestHistoryList(t *testing.T) {
	now := time.Date(2027, 1, 20, 15, 0, 0, 0, time.UTC)
	var sessions []usage.Past
	for i := range 9 {
		s := &index.Session{Record: registry.Record{Host: "claude"}, Name: "Fix order totals", Branch: "main", Ended: now.AddDate(0, 0, -9*i)}
		past := usage.Past{Session: s, Sum: spentSum(0.73), ShortID: "f3a9c2d1", ShortProject: "shop"}
		past.Resume = "cd /home/dev/shop && claude --resume f3a9c2d1-5b1e-4c7a-9d20-3e8f6a41b7c5"
		sessions = append(sessions, past)
	}
	sessions[1].Name, sessions[1].Sum = strings.Repeat("注文の合計", 9), spentSum(0, "own-model")
	sessions[2].Deleted, sessions[2].Resume = true, ""
	t.Setenv("CLICOLOR_FORCE", "")
	var out strings.Builder
	if err := PrintHistory(&out, sessions, Options{Display: config.Display{Glyphs: "unicode"}}, 60, 24, now); err != nil {
		t.Fatal(err)
	}
	golden.RequireEqual(t, out.String())
}

// line.fits relies on this.
func TestNoCharacterHasMoreCellsThanBytes(t *testing.T) {
	for r := ' '; utf8.RuneLen(r) < utf8.UTFMax; r++ {
		if cellWidth(string(r)) > len(string(r)) {
			t.Errorf("%U has %d cells", r, cellWidth(string(r)))
		}
	}
}
