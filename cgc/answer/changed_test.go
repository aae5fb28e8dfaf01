package answer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/cgc"
	"agent-hud/internal/store"
)

type tree map[string]string

// change writes a project as it is after some edits, in which an empty text deletes the file.
func change(t *testing.T, before, edits tree) (root string, files []ChangedFile) {
	t.Helper()
	root = t.TempDir()
	bytesOf := func(text string) []byte { return append([]byte(nil), text...) }
	write := func(path, text string) {
		if err := os.WriteFile(filepath.Join(root, path), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, text := range before {
		if _, edited := edits[path]; !edited {
			write(path, text)
		}
	}
	for path, text := range edits {
		if files = append(files, ChangedFile{path, bytesOf(before[path]), bytesOf(text)}); text != "" {
			write(path, text)
		}
	}
	return root, files
}

func TestCallersOfChanges(t *testing.T) {
	const (
		head  = "package shop\n"
		round = "func Round(n int) int { return n }\n"
		rate  = "func Rate() string { return \"low\" }\n"
		cart  = "class Cart:\n    def __init__(self):\n        self.n = 0\n    def add(self):\n        if self.n:\n            self.n = 1\n        return f'{self.n} in all'\n"
		fee   = "export const fee = (n: number) => n * 2\nexport function tip(n: number) { return `${n} each` }\n"
	)
	project := tree{
		"go.mod": "module shop\n", "tax.go": head + round + rate, "total.go": head + "func Total() {\nRound(1)\nRate()\nmath.Round(2)\n}\n",
		"cart.py": cart, "main.py": "from cart import Cart\nc = Cart()\nc.add()\ndef f(x):\n    x.add()\n",
		"fee.ts": fee, "pay.ts": "import { fee as charge, tip } from './fee'\ncharge(1)\ntip(2)\n",
	}
	for name, c := range map[string]struct {
		edits tree
		want  string
	}{
		"a body":                  {tree{"tax.go": head + "func Round(n int) int { return n + 1 }\n" + rate}, "Round total.go:3"},
		"a signature":             {tree{"tax.go": head + "func Round(n uint) int { return n }\n" + rate}, "Round total.go:3"},
		"comments and layout":     {tree{"tax.go": head + rate + "// Round rounds.\nfunc Round(\nn int,\n) int {\n// As it is.\nreturn n\n}\n"}, ""},
		"a renamed one is first":  {tree{"tax.go": head + "func Round2(n int) int { return n }\nfunc Rate() string { return \"high\" }\n"}, "Round total.go:3, Rate total.go:4"},
		"a caller that changed":   {tree{"tax.go": head + rate, "total.go": head + "func Total() { Round(2) }\n"}, ""},
		"moved in its package":    {tree{"tax.go": head + rate, "round.go": head + round}, ""},
		"moved from its importer": {tree{"cart.py": "", "basket.py": cart}, "Cart main.py:2, Cart.add main.py:3"},
		"a constructor":           {tree{"cart.py": strings.Replace(cart, "= 0", "= 2", 1)}, "Cart main.py:2"},
		"indentation":             {tree{"cart.py": strings.Replace(cart, "return", "    return", 1)}, "Cart.add main.py:3"},
		"a formatted string":      {tree{"cart.py": strings.Replace(cart, "in all", "so far", 1)}, "Cart.add main.py:3"},
		"an arrow, by its alias":  {tree{"fee.ts": strings.Replace(fee, "* 2", "* 3", 1)}, "fee pay.ts:2"},
		"a template":              {tree{"fee.ts": strings.Replace(fee, "each", "in all", 1)}, "tip pay.ts:3"},
		"a deleted file":          {tree{"fee.ts": ""}, "fee pay.ts:2, tip pay.ts:3"},
	} {
		t.Run(name, func(t *testing.T) {
			root, files := change(t, project, c.edits)
			callers, truncated, err := Asker{Root: root, Graph: graphWith(cgc.Gate{State: cgc.Clean}, "{}")}.callersOfChanges(t.Context(), files)
			var got []string
			for _, caller := range callers {
				got = append(got, fmt.Sprintf("%s %s:%d", caller.Symbol, caller.Path, caller.Line))
			}
			if err != nil || callers == nil || truncated || strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestACutListOfCallersSaysSo(t *testing.T) {
	const function = "def f(): pass\n"
	calls := func(n int) string { return "from a import f\n" + strings.Repeat("f()\n", n) }
	functions := func(n int) (text string) {
		for i := range n - 1 {
			text += fmt.Sprintf("def g%d(): pass\n", i)
		}
		return function + text
	}
	huge := strings.Repeat(" ", 5<<20)
	for name, c := range map[string]struct {
		project   tree
		facts     string
		callers   int
		truncated bool
	}{
		"as many callers as fit":      {tree{"a.py": function, "b.py": calls(maxChangedCallers)}, "{}", maxChangedCallers, false},
		"too many callers":            {tree{"a.py": function, "b.py": calls(maxChangedCallers + 1)}, "{}", maxChangedCallers, true},
		"as many functions as fit":    {tree{"a.py": functions(maxChangedFunctions), "b.py": calls(1)}, "{}", 1, false},
		"too many functions":          {tree{"a.py": functions(maxChangedFunctions + 1), "b.py": calls(1)}, "{}", 1, true},
		"a file too large to compare": {tree{"a.py": function + huge, "b.py": calls(1)}, "{}", 0, true},
		"a file too large to search":  {tree{"a.py": function, "b.py": calls(1), "c.py": calls(1) + huge}, "{}", 1, true},
		"too many facts":              {tree{"a.py": function, "b.py": calls(1)}, `{"cut": true}`, 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			root, files := change(t, c.project, tree{"a.py": ""})
			callers, truncated, err := Asker{Root: root, Graph: graphWith(cgc.Gate{State: cgc.Clean}, c.facts)}.callersOfChanges(t.Context(), files)
			if err != nil || len(callers) != c.callers || truncated != c.truncated {
				t.Errorf("got %d callers, truncated: %v, %v", len(callers), truncated, err)
			}
		})
	}
}

func TestWithoutAGraphCallersAreUnknown(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	root, files := change(t, tree{"a.py": "def f(): pass\n", "b.py": "from a import f\nf()\n"}, tree{"a.py": ""})
	if callers, _, err := CallersOfChanges(t.Context(), root, files); callers != nil || err != nil {
		t.Errorf("with no index: got %v, %v", callers, err)
	}
	if callers, _, err := (Asker{Root: root, Graph: coldGraph}).callersOfChanges(t.Context(), files); callers != nil || err != nil {
		t.Errorf("with one that cannot answer: got %v, %v", callers, err)
	}
}
