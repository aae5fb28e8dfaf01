//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

// A dialect has a template for each kind of declaration. F and G stand for functions, A and B for types, M for a module.
type dialect struct {
	head         string
	declarations []string
}

var dialects = map[string]dialect{
	".py": {"", []string{
		"from <M> import <F>", "from <M> import <A> as <B>", "import <M>",
		"def <F>(x):\n    return <G>(x)",
		"def <F>(then):\n    return then(1)",
		"def <F>():\n    return <G>(<F>), <M>.<G>(), <A>().<G>()",
		"@<G>\ndef <F>(x: <A>):\n    return x.<G>()",
		"class <A>(<B>):\n    def <F>(self):\n        return self.<G>()",
		"class <A>(<B>):\n    def <F>(self):\n        return super().<F>()",
		"class <A>:\n    def <F>(self):\n        pass",
	}},
	".ts": {"", []string{
		`import { <F>, <A> } from "./<M>";`, "<F>(<G>);",
		"export function <F>(x: <A>) { return <G>(x) + x.<F>(); }",
		`export async function <F>() { return import("./<M>"); }`,
		"export class <A> extends <B> {\n  <F>() { return this.<G>() + new <B>(); }\n}",
		"export interface <A> { <F>(): void }",
	}},
	".go": {"package shop\n", []string{
		"func <F>(x int) int { return <G>(x) }", "type <A> struct{ <B> }", "type <A> interface{ <F>() }",
		"func (r <A>) <F>() { r.<G>(); <M>.<F>() }",
	}},
	".rs": {"", []string{
		"use crate::<M>::<F>;", "pub struct <A>;", "pub fn <F>() { <G>(); <A>::<G>(); }",
		"impl <A> {\n    fn <F>(&self) { self.<G>(); }\n}",
	}},
	".java": {"package shop;\n", []string{"class <A> extends <B> {\n  void <F>() { <G>(); new <B>().<G>(); }\n}"}},
}

// randomProject draws every name from a few, so that most edits change what some other file's names mean.
type randomProject struct {
	*rand.Rand
	files map[string][]string // the declarations in each
}

func (p randomProject) oneOf(choices ...string) string { return choices[p.IntN(len(choices))] }

func (p randomProject) function() string {
	return p.oneOf("load", "save", "price", "ship", "tax", "wrap")
}
func (p randomProject) class() string  { return p.oneOf("Cart", "Order", "Store", "Till") }
func (p randomProject) module() string { return p.oneOf("cart", "money", "post", "stock") }

func (p randomProject) path(ext string) string { return p.oneOf("", "lib/") + p.module() + ext }

func (p randomProject) declare(path string) {
	fill := strings.NewReplacer("<F>", p.function(), "<G>", p.function(), "<A>", p.class(), "<B>", p.class(), "<M>", p.module())
	p.insert(path, fill.Replace(p.oneOf(dialects[filepath.Ext(path)].declarations...)))
}

func (p randomProject) insert(path, text string) {
	p.files[path] = slices.Insert(p.files[path], p.IntN(len(p.files[path])+1), text)
}

func (p randomProject) edit() {
	path := p.oneOf(slices.Sorted(maps.Keys(p.files))...)
	other, at := p.path(filepath.Ext(path)), p.IntN(len(p.files[path]))
	switch declarations, text := p.files[path], p.files[path][at]; p.IntN(9) {
	case 0:
		p.declare(path)
	case 1:
		p.declare(other)
	case 2:
		p.insert(path, "") // Only lines move.
	case 3:
		declarations[at] = strings.NewReplacer(p.function(), p.function(), p.class(), p.class()).Replace(text) + "\n"
	case 4, 5:
		p.files[path] = slices.Delete(declarations, at, at+1)
	case 6:
		p.files[path] = slices.Delete(declarations, at, at+1)
		p.insert(other, text)
	case 7:
		delete(p.files, path)
		p.files[other] = declarations
	case 8:
		delete(p.files, path)
	}
	maps.DeleteFunc(p.files, func(_ string, declarations []string) bool { return len(declarations) == 0 })
}

// save makes the disk match, given what it holds, and returns the paths that it changed.
func (p randomProject) save(r *rig.Rig, onDisk map[string]string) []string {
	changed := []string{}
	for path := range onDisk {
		if p.files[path] == nil {
			r.Run("rm", path)
			delete(onDisk, path)
			changed = append(changed, path)
		}
	}
	for path, declarations := range p.files {
		if text := dialects[filepath.Ext(path)].head + strings.Join(declarations, "\n") + "\n"; text != onDisk[path] {
			r.Write(path, text)
			onDisk[path], changed = text, append(changed, path)
		}
	}
	return changed
}

func TestDriverMatchesARebuildAfterRandomEdits(t *testing.T) {
	t.Parallel()
	const seed, syncs, syncsPerCheck = 1, 30, 5
	r := rig.New(t)
	p, onDisk := randomProject{rand.New(rand.NewPCG(seed, 0)), map[string][]string{}}, map[string]string{}
	for range 90 {
		p.declare(p.path(p.oneOf(".py", ".py", ".py", ".ts", ".ts", ".go", ".rs")))
	}
	p.declare("Main.java")
	p.save(r, onDisk)

	cache := filepath.Join(r.Home, "cache")
	start := func() *cgcServer {
		return startCGCServer(t, r, "falkor", "driver", "cgc/driver", "AGENT_HUD_GRAPH_CACHE="+cache)
	}
	oracle, driver := startCGCServer(t, r, "falkor", "oracle", ""), start()
	driver.refresh(toolArgs{"root": r.Workspace})
	for step := 1; step <= syncs; step++ {
		switch step {
		case syncs - 7: // The next run starts from the cache.
			driver.close()
			driver = start()
		case syncs - 2: // The next run finds it damaged.
			driver.close()
			damage(t, cache)
			driver = start()
		}
		for range 1 + p.IntN(2) {
			p.edit()
		}
		changed := p.save(r, onDisk)
		where := fmt.Sprintf("sync %d, of %v", step, changed)
		if report := driver.refresh(toolArgs{"root": r.Workspace, "changed": changed}); report.Get("failure").Str != "" {
			t.Fatalf("%s: %s", where, report)
		}
		if step%syncsPerCheck == 0 {
			oracle.write("MATCH (n) DETACH DELETE n")
			oracle.call("test_index", toolArgs{"root": r.Workspace})
			if got, want := driver.dump(), oracle.dump(); !slices.Equal(got, want) {
				t.Fatalf("%s: the graph lacks\n%s\nand should not have\n%s", where, surplus(want, got), surplus(got, want))
			}
		}
	}
	driver.close()
	oracle.close()
}

// cgc binds the call of a parameter to the functions that callers pass, so the edge depends on a file that was not edited.
func TestDriverKeepsCallsOfCallbacksThroughAnEdit(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("retry.py", "def retry(log, action):\n    return action()\n")
	r.Write("jobs.py", "from retry import retry\ndef note(): pass\ndef backup(): pass\ndef nightly():\n    retry(note, backup)\n")
	driver := startCGCServer(t, r, "falkor", "driver", "cgc/driver")
	driver.refresh(toolArgs{"root": r.Workspace})
	for _, c := range []struct{ parameter, want string }{{"action", `["backup"]`}, {"log", `["note"]`}} {
		r.Write("retry.py", "\ndef retry(log, action):\n    return "+c.parameter+"()\n")
		driver.refresh(toolArgs{"root": r.Workspace, "changed": []string{"retry.py"}})
		if got := driver.write("MATCH (:Function {name: 'retry'})-[:CALLS]->(f) RETURN f.name AS name").Get("#.name").Raw; got != c.want {
			t.Errorf("by %s, retry calls %s, want %s", c.parameter, got, c.want)
		}
	}
	driver.close()
}

// damage flips a bit in the one file of a cache.
func damage(t *testing.T, cache string) {
	t.Helper()
	files, _ := filepath.Glob(cache + "/*")
	if len(files) != 1 {
		t.Fatalf("the cache holds %v", files)
	}
	raw, err := os.ReadFile(files[0])
	if err == nil {
		raw[len(raw)/2] ^= 1
		err = os.WriteFile(files[0], raw, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
