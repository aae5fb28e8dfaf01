package hud

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"agent-hud/theme"
)

// TestLayout shows each example as plain text, with its widths side by side.
func TestLayout(t *testing.T) {
	for _, group := range exampleGroups {
		t.Run(group.name, func(t *testing.T) {
			var out strings.Builder
			for _, e := range group.examples {
				fmt.Fprintf(&out, "== %s\n%s", e.name, e.sideBySide(&theme.Theme{Glyphs: group.glyphs}))
			}
			golden.RequireEqual(t, out.String())
		})
	}
}

func (e example) sideBySide(th *theme.Theme) string {
	var screens [][]string
	height := 0
	for _, width := range e.widths {
		lines := e.at(width, th)
		screens, height = append(screens, lines), max(height, len(lines))
	}
	var out strings.Builder
	for y := range height {
		for x, lines := range screens {
			var text string
			if y < len(lines) {
				text = lines[y]
			}
			out.WriteString(text + strings.Repeat(" ", e.widths[x]-ansi.StringWidth(text)) + "┊")
		}
		out.WriteString("\n")
	}
	return out.String()
}

var (
	roleNames = []string{
		theme.Text: "text", theme.Strong: "strong", theme.Muted: "muted", theme.Faint: "faint", theme.Accent: "accent",
		theme.Good: "good", theme.Warn: "warn", theme.Bad: "bad", theme.Badge: "badge", theme.Alert: "alert",
		theme.Keyword: "keyword", theme.Literal: "literal", theme.Removed: "removed", theme.AddedWord: "added-word", theme.RemovedWord: "removed-word",
	}
	// styledRun matches what render writes, and captures the escape's parameters and the text.
	styledRun = regexp.MustCompile("\x1b\\[([0-9;]+)m([^\x1b]*)\x1b\\[m")
	// filler matches the runs whose length is only layout.
	filler = regexp.MustCompile(`( ) +|(─)─+|(·)·+|(■)■+`)
)

// TestRoles shows the role of each piece of text in the examples, as <role text>. It takes each example at its
// middle width, and leaves out spacing and repeated lines.
func TestRoles(t *testing.T) {
	th := dark() // Each role has a style of its own here.
	roleOf := map[string]string{}
	for role, name := range roleNames {
		if run := styledRun.FindStringSubmatch(render(&th.Palette, theme.Role(role), "x")); run != nil {
			roleOf[run[1]] = name
		}
	}
	var out strings.Builder
	seen := map[string]bool{"": true}
	for _, group := range exampleGroups {
		if group.name == "ascii" {
			continue // the same examples as the overview
		}
		for _, e := range group.examples {
			heading := fmt.Sprintf("== %s: %s\n", group.name, e.name)
			for _, text := range e.at(e.widths[len(e.widths)/2], th) {
				text = styledRun.ReplaceAllStringFunc(filler.ReplaceAllString(text, "$1$2$3$4"), func(match string) string {
					run := styledRun.FindStringSubmatch(match)
					return "<" + roleOf[run[1]] + " " + run[2] + ">"
				})
				if text = strings.TrimSpace(text); !seen[text] {
					out.WriteString(heading + text + "\n")
					heading, seen[text] = "", true
				}
			}
		}
	}
	golden.RequireEqual(t, out.String())
}

// TestPalettes shows the escapes that each palette writes for each role, in words.
func TestPalettes(t *testing.T) {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, p := range []struct {
		name    string
		palette theme.Palette
	}{{"dark", theme.Dark()}, {"light", theme.Light()}, {"neutral", theme.Neutral()}, {"ansi", theme.ANSI()}, {"none", theme.Mono()}} {
		fmt.Fprintf(table, "== %s\n", p.name)
		for role, name := range roleNames {
			mark, word := styleInWords(render(&p.palette, theme.Role(role), "!")), styleInWords(render(&p.palette, theme.Role(role), "word"))
			if word != mark {
				mark += " (words: " + word + ")"
			}
			fmt.Fprintf(table, "%s\t%s\n", name, mark)
		}
	}
	if err := table.Flush(); err != nil {
		t.Fatal(err)
	}
	golden.RequireEqual(t, out.String())
}

// styleInWords describes the escape that text starts with. A parameter that it does not know stays a number.
func styleInWords(text string) string {
	run := styledRun.FindStringSubmatch(text)
	if run == nil {
		return "plain"
	}
	names := map[string]string{"1": "bold", "2": "faint", "7": "reverse", "31": "red", "32": "green", "33": "yellow", "35": "magenta", "36": "cyan"}
	words := strings.Split(strings.NewReplacer("38;5;", "fg=", "48;5;", "bg=").Replace(run[1]), ";")
	for i, word := range words {
		words[i] = cmp.Or(names[word], word)
	}
	return strings.Join(words, " ")
}
