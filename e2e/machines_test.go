//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// Two state directories stand for two machines that have the project at the same path.
func TestTwoMachinesOnOneServerNeverTakeEachOthersIndex(t *testing.T) {
	t.Parallel()
	all := backends()
	r := graphRig(t, all[len(all)-1])
	r.Setenv("CGC_FRESHNESS_AUTO_SYNC", "0")
	r.Setenv("CGC_LIFECYCLE_SYNC_ON_START", "0")
	ours := func(args ...string) string { return r.Run("agent-hud", args...) }
	theirs := func(args ...string) string {
		return r.Run("env", append([]string{"AGENT_HUD_HOME=" + filepath.Join(r.Temp, "theirs"), "agent-hud"}, args...)...)
	}
	wantUnverified := func(status string) {
		t.Helper()
		if gjson.Get(status, "state").Str != "drift" || !gjson.Get(status, "unverified").Bool() {
			t.Fatalf("the gate is %s", status)
		}
	}
	wantText(t, ours("cgc", "index"), "clean")
	wantUnverified(theirs("cgc", "status", "--json"))
	awaitNoGraphProcess(r)

	t.Log("Their checkout has as many files and calls, under another name.")
	r.Run("sed", "-i", "s/checkout/pay/", "cart.py")
	wantText(t, theirs("cgc", "sync"), "clean")
	r.Run("git", "checkout", "cart.py")
	r.Reports(rig.Fields{"graph.state": "unknown"})
	c := connect(t, r)
	wantUnverified(ours("cgc", "status", "--json"))
	wantText(t, ours("cgc", "sync"), "clean")
	functions := c.call("execute_cypher_query", rig.Input{"cypher_query": "MATCH (f:Function) RETURN f.name"})
	wantText(t, functions, "checkout")
	lackText(t, functions, "pay", "Note:")

	t.Log("A run of theirs that is under way has changed neither the stamp nor the counts.")
	other := startCGCServer(t, r, all[len(all)-1], "other", "cgc/driver")
	other.call("test_hold", toolArgs{"path": r.Path("prices.py")})
	other.call("agent_hud_refresh", toolArgs{"root": r.Workspace, "changed": []string{"prices.py"}})
	r.Eventually("their run to write", func() bool { return other.call("test_held", toolArgs{}).Get("held").Bool() })
	other.write("MATCH (a:Function {name: 'checkout'}), (b:Function {name: 'total'}) MERGE (a)-[:CALLS]->(b)")
	wantUnverified(ours("cgc", "status", "--json"))

	t.Log("When it goes on after a whole run of ours, neither is trusted.")
	wantText(t, ours("cgc", "sync"), "clean")
	other.call("test_release", toolArgs{})
	var report gjson.Result
	r.Eventually("their run to end", func() bool {
		report = other.call("agent_hud_progress", toolArgs{})
		return !report.Get("running").Bool()
	})
	wantText(t, report.Get("failure").Str, "another program wrote")
	wantUnverified(ours("cgc", "status", "--json"))
	other.close()
}
