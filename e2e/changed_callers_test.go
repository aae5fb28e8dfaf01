//go:build e2e

package e2e

import (
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func TestTheCallersOfWhatATurnChanged(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	addCGC(r)
	r.Write("tax.py", "def rounded(n):\n    return n\n\ndef rate():\n    return 1\n\ndef zone():\n    return 0\n")
	r.Write("till.py", "from tax import rounded, rate, zone\n\ndef ring_up():\n    rounded(1)\n    rate()\n    zone()\n")
	r.Commit()
	claude := r.Claude("--allowedTools Bash")
	hud := claude.Beside()
	callers := func(args ...string) string {
		out := r.Run("agent-hud", append([]string{"changes", "--json"}, args...)...)
		return gjson.Get(out, "callers|@ugly").Raw
	}
	claude.Ask("look")

	t.Log("They are unknown until there is a graph.")
	claude.Ask("raise it", rig.Bash("sed -i 's/return 1/return 2/' tax.py"))
	hud.Shows("tax.py")
	if got := callers(); got != "null" {
		t.Errorf("callers = %s", got)
	}
	r.Run("agent-hud", "cgc", "index")
	hud.Shows("rate: 1 caller")

	t.Log("A renamed function's come first, though the graph no longer has it.")
	claude.Ask("rename it", rig.Bash("sed -i 's/def rounded/def whole/' tax.py"))
	hud.Shows("rounded: 1 caller")
	const rounded, rate = `{"symbol":"rounded","path":"till.py","line":4}`, `{"symbol":"rate","path":"till.py","line":5}`
	if got := callers(); got != "["+rounded+","+rate+"]" {
		t.Errorf("the session's callers = %s", got)
	}
	if got := callers("--turn", "2"); got != "["+rate+"]" {
		t.Errorf("the second turn's callers = %s", got)
	}

	wantTurns(t, r, `[1,"look","done",0],[2,"raise it","done",1],[3,"rename it","done",1]`)
	wantText(t, r.Run("agent-hud", "report"), "last words", "rename it")
}
