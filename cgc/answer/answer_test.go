package answer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
)

// The example projects meet the real cgc in e2e. These tests are about a graph that cannot answer, or answers wrongly.

// fixedGraph gives one reply to every call.
type fixedGraph struct {
	result client.Result
	err    error
}

func (g fixedGraph) Call(context.Context, cgc.Call) (client.Result, error) { return g.result, g.err }

func (g fixedGraph) CallNow(ctx context.Context, call cgc.Call) (client.Result, error) {
	return g.Call(ctx, call)
}

var coldGraph = fixedGraph{client.Result{Gate: cgc.Gate{State: cgc.Syncing}}, cgc.ErrNotReady}

func graphWith(gate cgc.Gate, facts string) fixedGraph {
	return fixedGraph{result: client.Result{Answer: cgc.Answer{Text: facts}, Gate: gate}}
}

func example(t *testing.T, name string) string {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	return root
}

func ask(t *testing.T, root string, graph Graph, words string) Answer {
	t.Helper()
	answer, err := Asker{Root: root, Graph: graph}.Ask(t.Context(), cgc.Question{Words: strings.Fields(words)})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func wantText(t *testing.T, got Answer, want string) {
	t.Helper()
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNamesAreReadAsAgentsWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"total": "total", "total()": "total", "@audited": "audited", "clamp!": "clamp", "self.save": "save", "widen::<u64>": "widen",
		"Store.save(self, key)": "Store.save", "crate::gauge::Gauge::new": "gauge.Gauge.new", "Store#save": "Store.save",
		"(*Queue).Push": "Queue.Push", "queue.(*Queue[T]).Push": "queue.Queue.Push", "Store.#save": "Store.save", "()": "",
		"Map<K>::get<V>": "Map.get", "./shop/store.py:render": "render in shop/store.py", "store.py::Store::save": "Store.save in store.py",
	} {
		symbol := ParseSymbol(text, "")
		if got := strings.TrimSuffix(symbol.String()+" in "+symbol.File, " in "); got != want {
			t.Errorf("%s is read as %q, want %q", text, got, want)
		}
	}
}

func TestTheSearchAnswersWhileTheGraphIsNotReady(t *testing.T) {
	wantText(t, ask(t, example(t, "python"), coldGraph, "impact Store.save"), `Store.save (shop/store.py:2) callers: 2
shop/cart.py:10 checkout text
main.py:6 → checkout text
Note: This comes from a text search alone: the code graph is starting or syncing, and will soon be ready.`)
}

func TestWithNoIndexAQuestionFails(t *testing.T) {
	asker := Asker{Root: example(t, "go"), Graph: fixedGraph{err: cgc.ErrNoIndex}}
	if _, err := asker.Ask(t.Context(), cgc.Question{Words: []string{"callers", "New"}}); !errors.Is(err, cgc.ErrNoIndex) {
		t.Errorf("got %v", err)
	}
}

const edgesToNew = `{"calls":[
	{"path":"main.go","line":10,"tier":7,"name":"New","target_path":"queue/queue.go","target_line":5},
	{"path":"main.go","line":14,"tier":7,"name":"New","target_path":"queue/queue.go","target_line":5},
	{"path":"gone/main.go","line":3,"tier":1,"name":"New","target_path":"queue/queue.go","target_line":5}]}`

func TestEdgesThatTheSourceDeniesAreDropped(t *testing.T) {
	got, err := json.Marshal(ask(t, example(t, "go"), graphWith(cgc.Gate{State: cgc.Clean}, edgesToNew), "callers New"))
	const want = `{"callers":[{"path":"main.go","line":10,"in":null,"certainty":"resolved"}],` +
		`"definitions":[{"path":"queue/queue.go","line":5}],"notes":[],"state":"clean","symbol":"New","total":1,"truncated":false}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func oneFile(t *testing.T, name, source string) string {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, name), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return root
}

var emptyGraph = graphWith(cgc.Gate{State: cgc.Clean}, "{}")

func TestEdgesOfAChangedFileProveNothing(t *testing.T) {
	const edge = `{"calls":[{"path":"a.py","line":3,"tier":3,"name":"save","target_path":"a.py","target_line":2}]}`
	root := oneFile(t, "a.py", "class A:\n    def save(self): pass\nload().save()")
	wantText(t, ask(t, root, graphWith(cgc.Gate{State: cgc.Clean}, edge), "callers save"), "save (a.py:2) callers: 1\na.py:3 resolved")
	gate := cgc.Gate{State: cgc.Drift, Drift: []cgc.FileDrift{{Path: "a.py", Change: cgc.Modified}}}
	wantText(t, ask(t, root, graphWith(gate, edge), "callers save"), `save (a.py:2) callers: 1
a.py:3 text
Note: This answer cites files that changed since indexing: "a.py". Read them rather than trust it.`)
}

func TestTheSourceAloneCanResolveACall(t *testing.T) {
	wantText(t, ask(t, example(t, "go"), emptyGraph, "callers New"), "New (queue/queue.go:5) callers: 1\nmain.go:10 resolved")
}

func TestABareNameInAFileMeansItsFunction(t *testing.T) {
	root := oneFile(t, "a.py", "def save(): pass\nclass A:\n    def save(self): pass\nsave()\nA().save()")
	wantText(t, ask(t, root, emptyGraph, "callers a.py:save"), `save (a.py:1) callers: 1
a.py:4 resolved
Note: For the method of this name (a.py:3), give its class or no file.`)
}

func TestCallsThatFitManyDefinitionsAreOnlyCounted(t *testing.T) {
	lines := []string{"load().size();", "class Base { size() {} }"}
	for i := range manyRivals {
		lines = append(lines, fmt.Sprintf("class Sub%d extends Base { size() {} }", i))
	}
	source := strings.Join(lines, "\n")
	typed, untyped := oneFile(t, "a.ts", source), oneFile(t, "a.js", source)
	wantText(t, ask(t, typed, emptyGraph, "callers Sub0.size"), `Sub0.size (a.ts:3) callers: 0
Note: Calls on a value of unknown type, which fit other definitions too, are left out: 1. To see them, ask for size with no class or file.`)
	for question, root := range map[string]string{"callers size": typed, "callers Base.size": typed, "callers Sub0.size": untyped} {
		if got := ask(t, root, emptyGraph, question); len(got.Rows) != 1 {
			t.Errorf("got %s", got)
		}
	}
}

func TestATraitThatIsNotInScopeYieldsToOtherDefinitions(t *testing.T) {
	lines := []string{"fn run() { load().size(); }", "pub struct Shelf; impl Shelf { pub fn size(&self) {} }"}
	root := oneFile(t, "main.rs", strings.Join(lines, "\n"))
	lines = []string{"pub trait Measured { fn size(&self); }"}
	for i := range manyRivals {
		lines = append(lines, fmt.Sprintf("pub struct T%d; impl Measured for T%[1]d { fn size(&self) {} }", i))
	}
	if err := os.WriteFile(filepath.Join(root, "measured.rs"), []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := ask(t, root, emptyGraph, "callers Shelf.size"); len(got.Rows) != 1 {
		t.Errorf("got %s", got)
	}
	if got := ask(t, root, emptyGraph, "callers T0.size"); len(got.Rows) != 0 || !strings.Contains(got.String(), "left out: 1") {
		t.Errorf("got %s", got)
	}
}

func TestAFileThatDoesNotParseIsNamedWhereItMatters(t *testing.T) {
	root := example(t, "syntax-error")
	graph := graphWith(cgc.Gate{State: cgc.Clean, Unparsed: []cgc.UnparsedFile{{Path: "invoice.py", Reason: cgc.SyntaxError}}}, "{}")
	for name, want := range map[string]bool{"rate": true, "undo": false} {
		if got := ask(t, root, graph, "callers "+name); strings.Contains(strings.Join(got.Notes, ""), "invoice.py") != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestFilesThatOnlyTheGraphHasAreSearchedOrNamed(t *testing.T) {
	const edge = `{"calls":[{"path":".tools/b.py","line":2,"tier":6,"name":"save","target_path":"a.py","target_line":1}]}`
	root := oneFile(t, "a.py", "def save(): pass")
	if err := os.CopyFS(root, fstest.MapFS{".tools/b.py": {Data: []byte("from a import save\nsave()")}}); err != nil {
		t.Fatal(err)
	}
	got := ask(t, root, graphWith(cgc.Gate{State: cgc.Clean}, edge), "callers save")
	if !strings.Contains(got.String(), ".tools/b.py:2 resolved") || len(got.Notes) > 0 {
		t.Errorf("got %s", got)
	}

	worktree := fstest.MapFS{".tools/.git": {Data: []byte("gitdir: ../.git/worktrees/w")}, ".git/worktrees/w/commondir": {Data: []byte("../..")}}
	if err := os.CopyFS(root, worktree); err != nil {
		t.Fatal(err)
	}
	got = ask(t, root, graphWith(cgc.Gate{State: cgc.Clean}, edge), "callers save")
	if len(got.Rows) > 0 || !strings.Contains(got.String(), "rows may be missing: .tools/b.py.") {
		t.Errorf("got %s", got)
	}
}

func TestAWalkNamesWhatItsFirstSearchSkipped(t *testing.T) {
	root := oneFile(t, "a.ts", "export function leaf() {}\nfunction trunk() { leaf() }")
	if err := os.WriteFile(filepath.Join(root, "tangled.ts"), []byte(strings.Repeat("a => ", 20_000)+"leaf()"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, question := range []string{"callers leaf", "impact leaf"} {
		if got := ask(t, root, emptyGraph, question); !strings.Contains(got.String(), "unreadable: tangled.ts.") {
			t.Errorf("%s: got %s", question, got)
		}
	}
}

func TestTheCallsOfALongFunctionAreAllListed(t *testing.T) {
	root := oneFile(t, "a.py", "def leaf(): pass\ndef long():\n"+strings.Repeat("    n = 1\n", 500)+"    leaf()\n")
	wantText(t, ask(t, root, emptyGraph, "calls long"), "long (a.py:2) calls: 1\na.py:503 long → leaf (a.py:1) resolved")
}

func TestAWalkStopsAtItsBudgetAndSaysSo(t *testing.T) {
	source := []string{"def leaf(): return leaf()"}
	for i := range walkFunctions + 1 {
		source = append(source, fmt.Sprintf("def f%d():\n    leaf()", i))
	}
	got := ask(t, oneFile(t, "a.py", strings.Join(source, "\n")), coldGraph, "impact leaf")
	if len(got.Rows) != cgc.DefaultLimit || got.Total != walkFunctions+2 || !got.Truncated || !strings.Contains(got.Notes[0], "budget") {
		t.Errorf("got %d of %d rows, with %q", len(got.Rows), got.Total, got.Notes)
	}
}

func TestAPathCannotForgeARow(t *testing.T) {
	got := Answer{Kind: Callers, Total: 1, Rows: []Row{{Place: Place{"a\nb\x1b[2J.py", 1}, Certainty: Text}}}
	wantText(t, got, "callers: 1\na b.py:1 text")
}

func TestCallsAreFollowedInLanguagesWithoutBraces(t *testing.T) {
	for name, source := range map[string]string{
		"a.rb":  "class Cart\n  def leaf(); end\n  def trunk\n  rescue\n    leaf()\n  end\n  leaf()\nend\n",
		"a.ex":  "defmodule Cart do\n  def leaf(), do: 1\n  def trunk do\n\n    leaf()\n  end\n  leaf()\nend\n",
		"a.lua": "local Cart = {}\nfunction Cart.leaf() end\nfunction Cart.trunk()\n\n  Cart.leaf()\nend\nCart.leaf()\n",
	} {
		root := oneFile(t, name, source)
		wantText(t, ask(t, root, emptyGraph, "calls Cart.trunk"), fmt.Sprintf("Cart.trunk (%s:3) calls: 1\n%[1]s:5 trunk → leaf (%[1]s:2) text", name))
		wantText(t, ask(t, root, emptyGraph, "callers leaf"), fmt.Sprintf("leaf (%s:2) callers: 2\n%[1]s:5 trunk text\n%[1]s:7 text", name))
	}
}
