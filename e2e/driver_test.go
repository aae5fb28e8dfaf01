//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// cgcServer is cgc's MCP server with the tools of testdata/driver/serve.py.
type cgcServer struct {
	t       *testing.T
	cmd     *exec.Cmd
	in      io.WriteCloser
	answers *bufio.Reader
}

type toolArgs = map[string]any

var driverBackends = map[string]string{"locking": "kuzudb", "falkor": "falkordb"}

// startCGCServer runs the driver, or plain cgc if driver is empty, with a database of its own under home.
func startCGCServer(t *testing.T, r *rig.Rig, kind, home, driver string, env ...string) *cgcServer {
	t.Helper()
	args := []string{"-B", rig.Source("e2e/testdata/driver/serve.py")}
	if driver != "" {
		args = append(args, rig.Source(driver))
	}
	cmd := r.Command(rig.Source(".tools/cgc-"+installFor(kind)+"/bin/python"), args...)
	cmd.Dir = filepath.Join(r.Home, home)
	cmd.Env = slices.Concat(cmd.Env, env, []string{"HOME=" + cmd.Dir, "CGC_RUNTIME_DB_TYPE=" + driverBackends[kind]})
	r.Run("mkdir", "-p", cmd.Dir)
	in, _ := cmd.StdinPipe() // These fail only after Start.
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return &cgcServer{t, cmd, in, bufio.NewReader(out)}
}

func (s *cgcServer) ask(method string, params toolArgs) gjson.Result {
	s.t.Helper()
	if err := json.NewEncoder(s.in).Encode(toolArgs{"id": 1, "method": method, "params": params}); err != nil {
		s.t.Fatal(err)
	}
	line, err := s.answers.ReadString('\n')
	if err != nil {
		s.t.Fatalf("no answer to %s %v: %v", method, params, err)
	}
	return gjson.Parse(line)
}

func (s *cgcServer) call(tool string, args toolArgs) gjson.Result {
	s.t.Helper()
	answer := s.ask("tools/call", toolArgs{"name": tool, "arguments": args})
	if answer.Get("error").Exists() {
		s.t.Fatalf("%s: %s", tool, answer)
	}
	return gjson.Parse(answer.Get("result.content.0.text").Str)
}

// refresh runs a refresh to its end and returns the last report.
func (s *cgcServer) refresh(args toolArgs) gjson.Result {
	s.t.Helper()
	s.call("agent_hud_refresh", args)
	for done := int64(0); ; {
		report := s.call("agent_hud_progress", toolArgs{})
		if report.Get("done").Int() < done {
			s.t.Errorf("progress fell from %d: %s", done, report)
		}
		if done = report.Get("done").Int(); !report.Get("running").Bool() {
			return report
		}
	}
}

func (s *cgcServer) write(query string) gjson.Result {
	s.t.Helper()
	return s.call("test_write", toolArgs{"query": query}).Get("rows")
}

func (s *cgcServer) dump() (lines []string) {
	s.t.Helper()
	for _, line := range s.call("test_dump", toolArgs{}).Get("lines").Array() {
		lines = append(lines, line.Str)
	}
	return lines
}

func (s *cgcServer) wait() {
	s.t.Helper()
	if err := s.cmd.Wait(); err != nil {
		s.t.Fatal(err)
	}
}

func (s *cgcServer) close() {
	s.t.Helper()
	_ = s.in.Close() // The exit status tells.
	s.wait()
}

// surplus is what a has beyond b, counting repeats.
func surplus(a, b []string) string {
	rest := slices.Clone(a)
	for _, line := range b {
		if i := slices.Index(rest, line); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return strings.Join(rest, "\n")
}

func writeShop(r *rig.Rig) {
	for _, file := range strings.Split(r.Read(rig.Source("e2e/testdata/driver/shop.txtar")), "\n-- ")[1:] {
		name, content, _ := strings.Cut(file, " --\n")
		r.Write(name, content+"\n")
	}
}

func TestDriverMatchesARebuild(t *testing.T) {
	t.Parallel()
	for kind := range driverBackends {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			driveThroughEdits(t, kind)
		})
	}
}

func driveThroughEdits(t *testing.T, kind string) {
	r := rig.New(t)
	writeShop(r)
	r.Write(".gitignore", "inner/\n.cgcignore\n")
	r.Commit()
	neighbours := []string{r.Workspace + "2", r.Path("inner")}
	for _, root := range neighbours {
		r.Write(root+"/.cgcignore", "")
		r.Write(root+"/lib/own.py", "import csv\ndef own(x):\n    return own(x)\n")
	}

	// The oracle never reopens its database, after which cgc's own index is wrong on FalkorDB.
	oracle := startCGCServer(t, r, kind, "oracle", "")
	driver := startCGCServer(t, r, kind, "driver", "cgc/driver")
	for _, root := range neighbours {
		oracle.call("test_index", toolArgs{"root": root})
		driver.call("test_index", toolArgs{"root": root})
	}
	var want []string
	rebuild := func() {
		oracle.write("MATCH (n) WHERE NOT (coalesce(n.path, '') CONTAINS '/shop2' OR coalesce(n.path, '') CONTAINS '/inner'" +
			" OR coalesce(n.name, '') = 'csv') DETACH DELETE n")
		oracle.call("test_index", toolArgs{"root": r.Workspace})
		want = oracle.dump()
	}
	stamp := ""
	refresh := func(step string, args toolArgs) gjson.Result {
		t.Helper()
		args["root"] = r.Workspace
		report := driver.refresh(args)
		if report.Get("failure").Str != "" {
			t.Fatalf("%s: %s", step, report)
		}
		got := driver.dump()
		if !slices.Equal(got, want) {
			t.Fatalf("%s: the graph lacks\n%s\nand should not have\n%s", step, surplus(want, got), surplus(got, want))
		}
		before := stamp
		if stamp = driver.write("MATCH (r:Repository {name: 'shop'}) RETURN r.indexed_at AS at").Get("0.at").Str; stamp <= before {
			t.Errorf("%s: indexed_at went from %q to %q", step, before, stamp)
		}
		return report
	}
	changed := func(paths ...string) toolArgs { return toolArgs{"changed": append([]string{}, paths...)} }

	rebuild()
	original := want
	wantText(t, strings.Join(want, "\n"), " CALLS ", " INHERITS ", " IMPLEMENTS ", " DECORATED_BY ", " INJECTS ", " HAS_PARAMETER ")
	files := refresh("first index", toolArgs{}).Get("files").Raw
	if wantText(t, files, `"post/sea/slow.py"`, `"README.md"`); strings.Contains(files, "own.py") {
		t.Errorf("a neighbour's file is among %s", files)
	}

	// Edges change in files that this does not touch: cart.py, page.ts, store.go, Till.java, Sales.java, Order.cs, scale.cpp.
	r.Run("git", "checkout", "-q", "-b", "sale")
	r.Write(`it's "new".py`, "def discount(items):\n    return 1\n")
	r.Write("web/banner.ts", "export function banner() { return 1; }\n")
	r.Write("web/words.json", "{}\n")
	r.Run("git", "rm", "-q", "post/air.py", "ruby/b.rb")
	r.Run("git", "mv", "store/disk.go", "store/drive.go")
	r.Run("sed", "-i", "s/old/new/", "pom.xml", "java/Sale.java")
	r.Write("a.py", "from decimal import ROUND_UP\n")
	for _, path := range []string{"prices.py", "java/Ledger.java", "net/Base.cs", "native/scale.h"} {
		r.Write(path, "\n"+r.Read(path))
	}
	r.Commit()
	between := changed(`it's "new".py`, "web/banner.ts", "post/air.py", "ruby/b.rb", "store/disk.go", "store/drive.go",
		"a.py", "prices.py", "java/Ledger.java", "net/Base.cs", "java/Sale.java", "native/scale.h", "web/money.ts")
	rebuild()
	sale := want
	refresh("warm edits", between)

	r.Run("git", "checkout", "-q", "main")
	want = original
	refresh("warm switch back", between)

	driver.close()
	driver = startCGCServer(t, r, kind, "driver", "cgc/driver")
	r.Run("git", "checkout", "-q", "sale")
	r.Run("rm", ".cgcignore")
	want = sale
	refresh("cold switch", between)
	if _, err := os.Stat(r.Path(".cgcignore")); err == nil {
		t.Error("an incremental run wrote .cgcignore")
	}

	r.Write(".gitignore", "inner/\n.cgcignore\npost/\n")
	rebuild()
	refresh("a directory becomes ignored", changed("post/sea/slow.py"))

	// cgc's own index merges, so this leaves moved functions in twice and a file that is gone.
	prices := r.Read("prices.py")
	r.Write("prices.py", "import gone\n\n"+prices)
	r.Write("old/gone.py", "class Gone(Missing):\n    pass\n")
	driver.call("test_index", toolArgs{"root": r.Workspace})
	driver.write("MATCH (a:Function {name: 'checkout'}), (b:Function {name: 'format'}) CREATE (a)-[:CALLS]->(b)")
	r.Write("prices.py", prices)
	r.Run("rm", "-r", "old")
	refresh("full reconcile", toolArgs{"changed": nil})
	refresh("rebuild", toolArgs{"rebuild": true})
	oracle.close()

	if report := driver.refresh(toolArgs{"root": r.Path("absent")}); report.Get("failure").Str == "" || report.Get("files").Exists() {
		t.Errorf("a refresh of nothing gave %s", report)
	}

	t.Log("An interrupted run keeps the old stamp, and the next one makes up for it.")
	r.Write("midway/stray.py", "def f(a):\n    return f(a)\n")
	driver.call("test_hold", toolArgs{"path": r.Path("midway/stray.py")})
	driver.call("agent_hud_refresh", toolArgs{"root": r.Workspace})
	wantText(t, driver.ask("tools/call", toolArgs{"name": "agent_hud_refresh", "arguments": toolArgs{"root": r.Workspace}}).Raw, "already running")
	r.Eventually("the run to write", func() bool { return driver.call("test_held", toolArgs{}).Get("held").Bool() })
	if err := driver.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	driver.wait()
	awaitNoGraphProcess(r)
	r.Run("rm", "-r", "midway")
	driver = startCGCServer(t, r, kind, "driver", "cgc/driver")
	wantText(t, driver.write("MATCH (r:Repository) RETURN r.indexed_at").Raw, stamp)
	refresh("after an interruption", changed())
	driver.close()
}

func TestDriverHeedsSettings(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	driver := startCGCServer(t, r, "falkor", "terse", "cgc/driver", "MAX_PROMPT_CHARS=10")
	wantText(t, driver.ask("tools/list", toolArgs{}).Raw, "agent_hud_refresh", "agent_hud_progress", "find_code")
	wantText(t, driver.refresh(toolArgs{"root": r.Workspace}).Get("files").Raw, "README.md")
	wantText(t, r.Read(".cgcignore"), "CodeGraphContext")
	driver.close()

	driver = startCGCServer(t, r, "falkor", "scip", "cgc/driver", "SCIP_INDEXER=true")
	if tools := driver.ask("tools/list", toolArgs{}).Raw; strings.Contains(tools, "agent_hud_refresh") || !strings.Contains(tools, "find_code") {
		t.Errorf("with SCIP the tools are %s", tools)
	}
	driver.close()
}
