//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// graphRig is a machine with the real cgc on one of the backends,
// and a project in which checkout calls total.
func graphRig(t testing.TB, kind string) *rig.Rig {
	t.Helper()
	r := rig.New(t)
	r.Timeout = time.Minute
	if start, isServer := databaseServers[kind]; isServer {
		start(t, r)
	}
	r.Link("cgc", rig.Source(".tools/cgc-"+installFor(kind)+"/bin/cgc"))
	r.Write("prices.py", "def total(items):\n    return sum(items)\n")
	r.Write("cart.py", "from prices import total\n\ndef checkout(items):\n    return total(items)\n")
	r.Commit()
	return r
}

const addRefund = `printf '\ndef refund(items):\n    return -total(items)\n' >> cart.py`

func graphStatus(r *rig.Rig) gjson.Result {
	return gjson.Parse(r.Run("agent-hud", "cgc", "status", "--json"))
}

func wantText(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

// awaitNoGraphProcess waits for the keeper, cgc and its database to be gone.
func awaitNoGraphProcess(r *rig.Rig) {
	r.Eventually("the graph's processes to end", func() bool {
		return !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool {
			if filepath.Base(p.Args[0]) == ownRedis {
				return false
			}
			return strings.Contains(p.Args[0], "/cgc-") || strings.Contains(p.Args[0], "redis") || slices.Contains(p.Args, "keeper")
		})
	})
}

func TestGraphFromUnindexedToSynced(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "locking")
	r.Setenv("CGC_FRESHNESS_AUTO_SYNC", "0")
	claude := r.Claude("--allowedTools", "Bash")
	hud := claude.Beside()
	hud.Shows("unindexed")

	shell := r.Terminal()
	shell.Run("agent-hud cgc index")
	hud.Shows("indexing")
	shell.Shows("cgc will write .cgcignore", "clean")
	hud.Shows("clean")

	t.Log("A shell edit is drift, and its revert is not.")
	claude.Ask("add refunds", rig.Bash(addRefund))
	hud.Shows("drift", "1 file behind", "cart.py")
	r.Reports(rig.Fields{"graph.state": "drift", "graph.drift.0.path": "cart.py", "graph.drift.0.change": "modified"})
	r.Run("git", "checkout", "cart.py")
	hud.Shows("clean")

	t.Log("After a sync the graph has the new function.")
	r.Run("sh", "-c", addRefund)
	hud.Shows("drift", "s to sync")
	claude.Ask("go on")
	claude.Ask("and on")
	if got := r.Model.RequestsFor("and on")[0].Count(`The code graph is behind on "cart.py"`); got != 1 {
		t.Errorf("%d steers", got)
	}
	hud.Press("s")
	hud.Shows("clean")
	wantText(t, r.Run("agent-hud", "cgc", "analyze", "callers", "total"), "checkout", "refund")

	r.Kill(claude.PID)
	awaitNoGraphProcess(r)
}

func TestGraphHoldsExactlyTheFilesThatWeScan(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "falkor")
	r.Workspace = filepath.Join(r.Home, `it's [my] :smile: 项目`)
	r.Write(".gitignore", "/top.py\r\ngen/*\n!gen/keep.py\n**/tmp\nback/\n*.min.js\n{a,b}.py\n")
	r.Write(".cgcignore", "!back/\n")
	r.Write("sub/.gitignore", "*.py\n")
	taken := []string{".hidden.py", "a.py", "sub/top.py", "back/a.min.js", "app/[id]/page.tsx", "layout/a.go", "vendor/a.c"}
	left := []string{"top.py", "gen/keep.py", "x/tmp/a.py", "a.min.js", "{a,b}.py", "Build/a.py", "coverage/a.js", "A.PY", "a.cc", "a.tf"}
	for _, path := range slices.Concat(taken, left) {
		r.Write(path, "\n")
	}
	r.Run("agent-hud", "cgc", "index")

	// Clean says that cgc has all of ours, and the count that it has no more.
	if got := graphStatus(r); got.Get("state").Str != "clean" || got.Get("files").Int() != int64(len(taken)) || got.Get("backend").Str != "falkordb" {
		t.Errorf("status = %s", got)
	}
	wantText(t, r.Run("cgc", "query", "MATCH (f:File) RETURN count(f.language) AS n"), fmt.Sprintf(`"n": %d`, len(taken)))

	t.Log("cgc passes over a damaged database in silence. We do not.")
	r.Write(filepath.Join(r.Home, ".codegraphcontext/global/db/falkordb"), "not a snapshot")
	wantText(t, r.Run("agent-hud", "cgc", "status"), "corrupt", "cgc cannot repair it")
	awaitNoGraphProcess(r)
}

// claudeWithOwnServer starts Claude Code with cgc's server as a user configures it.
func claudeWithOwnServer(r *rig.Rig) *rig.Claude {
	r.Run("claude", "mcp", "add", "--scope", "user", "cgc", "--", "cgc", "mcp", "start")
	claude := r.Claude("--allowedTools", "Bash", "mcp__cgc")
	r.Eventually("the agent's server to open the database", func() bool {
		logs, _ := filepath.Glob(filepath.Join(r.Home, ".cache/claude-cli-nodejs/*/mcp-logs-cgc/*"))
		return len(logs) > 0 && strings.Contains(r.Read(logs[0]), "Successfully connected")
	})
	return claude
}

// askCallers has the agent ask its graph tool who calls total.
func askCallers(r *rig.Rig, claude *rig.Claude, prompt string) string {
	claude.Ask(prompt, rig.Call("mcp__cgc__analyze_code_relationships", rig.Input{"query_type": "find_callers", "target": "total"}))
	return r.Model.RequestsFor(prompt)[1].Body.Get("messages").Raw
}

func TestGraphStaysInServiceBehindTheAgentsOwnServer(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "locking")
	r.Run("agent-hud", "cgc", "index")
	claude := claudeWithOwnServer(r)
	hud := claude.Beside()
	wantText(t, askCallers(r, claude, "who calls total"), "checkout")
	hud.Shows("clean", "claude mcp remove cgc")
	if got := r.Model.RequestsFor("who calls total")[0].Count("mcp__plugin_agent-hud"); got > 0 {
		t.Error("our server offers tools beside the user's")
	}

	claude.Ask("add refunds", rig.Bash(addRefund))
	hud.Shows("drift", "cart.py")
	if _, err := r.Try("agent-hud", "cgc", "sync"); err == nil || !strings.Contains(err.Error(), "An agent's cgc server has the graph") {
		t.Errorf("a sync against the lock gave: %v", err)
	}
	r.Reports(rig.Fields{"graph.state": "drift", "graph.unverified": false})

	claude.Exit()
	r.Eventually("the server to end", func() bool {
		return !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool { return slices.Contains(p.Args, "mcp") })
	})
	wantText(t, r.Run("agent-hud", "cgc", "sync"), "clean")
}

func TestGraphBehindTheAgentsOwnFalkorDBIsKeptFresh(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "falkor")
	r.Run("cgc", "index", ".")
	claude := claudeWithOwnServer(r)
	wantText(t, askCallers(r, claude, "who calls total"), "checkout")
	r.Reports(rig.Fields{"graph.state": "clean"})

	t.Log("FalkorDB Lite is shared, so a sync works and the agent sees it.")
	states := r.GateStates()
	r.Run("sh", "-c", addRefund)
	states.WaitFor("drift", "syncing", "clean")
	wantText(t, askCallers(r, claude, "and now"), "refund")
}
