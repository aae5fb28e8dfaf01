//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestGraphNamesUnparsedFilesAndLeavesOutWorktrees(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "falkor")
	r.Run("git", "worktree", "add", "-q", ".claude/worktrees/try")
	r.Write("invoice.py", "def bill(:\n    return 1\n")
	r.Write("page.html", "{% if a < b %}<p <{% endif %}\n")
	r.Run("agent-hud", "cgc", "index")
	wantText(t, r.Run("agent-hud", "cgc", "status"), "clean", "files: 4", "invoice.py (syntax error)")
	if got := graphStatus(r).Get("unparsed|@ugly").Raw; got != `[{"path":"invoice.py","reason":"syntax_error"}]` {
		t.Errorf("unparsed = %s", got)
	}

	r.Write("invoice.py", "def bill():\n    return 1\n")
	r.Run("agent-hud", "cgc", "sync")
	r.Write(".claude/worktrees/try/cart.py", "\n")
	if got := graphStatus(r); got.Get("state").Str != "clean" || got.Get("unparsed").Exists() {
		t.Errorf("status = %s", got)
	}
	awaitNoGraphProcess(r)
}

// otherCGC copies cgc with a line added to its writer, and returns the setting that makes Python import the copy.
func otherCGC(r *rig.Rig, name, line string) string {
	installed, _ := filepath.Glob(rig.Source(".tools/cgc-falkor/lib/python3.??/site-packages/codegraphcontext"))
	dir := filepath.Join(r.Home, name+"-packages")
	r.Run("mkdir", dir)
	r.Run("cp", "-rp", installed[0], dir)
	writer := dir + "/codegraphcontext/tools/indexing/persistence/writer.py"
	r.Write(writer, r.Read(writer)+`
add = GraphWriter.add_file_to_graph
def add_or_refuse(writer, data, *args, **kwargs):
    add(writer, {**data, "functions": []}, *args, **kwargs)
    `+line+`
    add(writer, data, *args, **kwargs)
GraphWriter.add_file_to_graph = add_or_refuse
`)
	return "PYTHONPATH=" + dir
}

func TestDriverTriesAnotherCGCBeforeItTrustsIt(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "falkor")
	driver := startCGCServer(t, r, "falkor", "alien", "cgc/driver", otherCGC(r, "alien", `data["set_by_the_pipeline"]`))
	if tools := driver.ask("tools/list", toolArgs{}).Raw; strings.Contains(tools, "agent_hud_refresh") || !strings.Contains(tools, "find_code") {
		t.Errorf("with a cgc that writes no function the tools are %s", tools)
	}
	driver.close()

	t.Log("One that passes is trusted, but not for a file that it refuses.")
	driver = startCGCServer(t, r, "falkor", "picky", "cgc/driver", otherCGC(r, "picky", `assert not data["path"].endswith("odd.py")`))
	if left := driver.dump(); len(left) > 0 {
		t.Errorf("the trial left %v", left)
	}
	r.Write("odd.py", "def f():\n    pass\n")
	for _, changed := range [][]string{nil, {}} {
		files := driver.refresh(toolArgs{"root": r.Workspace, "changed": changed}).Get("files").Raw
		if wantText(t, files, "cart.py"); strings.Contains(files, "odd.py") {
			t.Errorf("the refused file is among %s", files)
		}
	}
	driver.close()
}
