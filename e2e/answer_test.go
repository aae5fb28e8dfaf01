//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// exampleProjects each have an expected.json, with the true definitions and calls of some names.
const exampleProjects = "cgc/answer/testdata"

// openExample indexes a copy of an example project, and connects a client, for which cgc's server stays.
func openExample(t *testing.T, r *rig.Rig, name string) client {
	t.Helper()
	r.Workspace = filepath.Join(r.Home, name)
	if err := os.CopyFS(r.Workspace, os.DirFS(rig.Source(filepath.Join(exampleProjects, name)))); err != nil {
		t.Fatal(err)
	}
	r.Run("git", "init", "-q")
	c := connect(t, r)
	t.Cleanup(func() { _ = c.Close() })
	r.Run("agent-hud", "cgc", "index")
	return c
}

func analyze(r *rig.Rig, question string) string {
	return r.Run("agent-hud", append([]string{"cgc", "analyze"}, strings.Fields(question)...)...)
}

func wantPlaces(t *testing.T, answer, key string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range gjson.Get(answer, key).Array() {
		got = append(got, row.Get("path").Str+":"+row.Get("line").Raw)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("want %s at %v in:\n%s", key, want, answer)
	}
}

func wantExpectedCallers(t *testing.T, r *rig.Rig) {
	t.Helper()
	var names []struct {
		Name, File           string
		Definitions, Callers []string
	}
	if err := json.Unmarshal([]byte(r.Read("expected.json")), &names); err != nil || len(names) == 0 {
		t.Fatalf("expected.json has %d names: %v", len(names), err)
	}
	for _, want := range names {
		answer := analyze(r, "callers --json --file="+want.File+" "+want.Name)
		wantPlaces(t, answer, "definitions", want.Definitions...)
		wantPlaces(t, answer, "callers", want.Callers...)
	}
}

func TestAnswersAboutTheExampleProjects(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *rig.Rig) {
		openExample(t, r, "typescript")
		wantExpectedCallers(t, r)
		wantText(t, analyze(r, "callers slug"), "src/app.ts:6 resolved")

		openExample(t, r, "go")
		wantExpectedCallers(t, r)
		r.Write("main_test.go", "package main\n\nimport \"testing\"\n\nfunc TestDrain(t *testing.T) {}\n")
		r.Run("agent-hud", "cgc", "sync")
		wantPlaces(t, analyze(r, "dead-code --json"), "candidates")

		openExample(t, r, "rust")
		wantExpectedCallers(t, r)
		r.Write("src/extra.rs", "#[test]\nfn fills() {}\n\nstruct Tank;\nimpl Drop for Tank {\n    fn drop(&mut self) {}\n}\nfn spare() {}\n")
		r.Run("agent-hud", "cgc", "sync")
		wantPlaces(t, analyze(r, "dead-code --json"), "candidates", "src/extra.rs:8")

		openExample(t, r, "copied-package")
		wantExpectedCallers(t, r)

		openExample(t, r, "syntax-error")
		wantExpectedCallers(t, r)
		wantText(t, analyze(r, "callers refund"), "Does not parse, so its rows may be wrong or missing: invoice.py")

		c := openExample(t, r, "python")
		wantExpectedCallers(t, r)
		wantPythonAnswers(t, r, c)
	})
}

func TestAnswersCoverAFolderOfClones(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *rig.Rig) {
		const use = "from pricing import total\n\ndef use():\n    total()\n"
		r.Workspace = filepath.Join(r.Home, "clones")
		r.Write("api/pricing.py", "def total():\n    pass\n")
		r.Write("api/.gitignore", "generated.py\n")
		for _, name := range []string{"api/cart.py", "api/generated.py", "web/page.py"} {
			r.Write(name, use)
		}
		r.Run("sh", "-ec", `git init -q web; git init -q api; cd api; git add .
			git -c user.name=t -c user.email=t@example.com commit -qm Start; git worktree add -q .claude/worktrees/try`)
		c := connect(t, r)
		t.Cleanup(func() { _ = c.Close() })
		r.Run("agent-hud", "cgc", "index")
		answer := analyze(r, "callers total --json")
		wantPlaces(t, answer, "definitions", "api/pricing.py:1")
		wantPlaces(t, answer, "callers", "api/cart.py:4", "api/generated.py:4", "web/page.py:4")
		wantPlaces(t, analyze(r, "calls use --file api/generated.py --json"), "calls.#.target", "api/pricing.py:1")
	})
}

func wantPythonAnswers(t *testing.T, r *rig.Rig, c client) {
	t.Helper()
	wantText(t, analyze(r, "callers totl"), "No definition of totl", "Did you mean total?")
	wantText(t, analyze(r, "callers Cart.save"), "shop/store.py:2", "shop/cart.py:10")
	wantText(t, analyze(r, "callers total"), "main.py:5 resolved", "build/release.py:5 stamp resolved")
	wantPlaces(t, analyze(r, "calls checkout --json"), "calls.#.target", "shop/store.py:2", "shop/pricing.py:6", "shop/pricing.py:11")
	wantPlaces(t, analyze(r, "dead-code --json"), "candidates", "shop/cart.py:14", "shop/cart.py:18", "shop/store.py:9")

	t.Log("A client gets the same rows and the same JSON, from a short list of tools.")
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "analyze_code_relationships", Arguments: rig.Input{"query_type": "find_callers", "target": "total"},
	})
	if err != nil {
		t.Fatal(err)
	}
	structured, _ := json.Marshal(result.StructuredContent)
	if want := gjson.Get(analyze(r, "callers total --json"), `@pretty:{"sortKeys":true}|@ugly`).Raw; string(structured) != want {
		t.Errorf("got %s, want %s", structured, want)
	}
	wantText(t, analyze(r, "callers total"), c.callers("total"))
	list, err := c.ListTools(t.Context(), nil)
	if encoded, _ := json.Marshal(list); err != nil || len(list.Tools) != 22 || len(encoded) > 6000 {
		t.Errorf("%v, %d bytes: %s", err, len(encoded), encoded)
	}

	t.Log("A long answer is cut, and keeps its total.")
	many := []string{"from shop.pricing import total"}
	for i := range 600 {
		many = append(many, fmt.Sprintf("def use%d(): return total([])", i))
	}
	r.Write("many.py", strings.Join(many, "\n"))
	r.Run("agent-hud", "cgc", "sync")
	impact := analyze(r, "impact total --limit 5")
	if wantText(t, impact, "callers: 606", "Showing 5 of 606"); strings.Count(strings.TrimSpace(impact), "\n") != 6 {
		t.Errorf("want a heading, five rows and a note:\n%s", impact)
	}
}
