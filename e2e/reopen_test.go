//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

// The driver reopens Kuzu after every 24th sync. The keeper must not take that for a lost database.
func TestOneServerAnswersThroughAReopeningOfKuzu(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "locking")
	c := connectRaw(t, r)
	r.Run("agent-hud", "cgc", "index")
	before := driverPIDs(r)
	for n := range 25 {
		name := fmt.Sprint("added_", n)
		r.Write("added.py", "def "+name+"():\n    pass\n")
		wantText(t, r.Run("agent-hud", "cgc", "sync"), "clean")
		c.cypher(name, "MATCH (f:Function) RETURN f.name + '()'")
		wantText(t, c.reply(name), name+"()", "checkout()")
	}
	if after := driverPIDs(r); len(before) != 1 || !slices.Equal(before, after) {
		t.Errorf("the servers %v became %v", before, after)
	}
}

func driverPIDs(r *rig.Rig) (pids []int) {
	for _, p := range r.Processes() {
		if strings.Contains(strings.Join(p.Args, " "), "/graph/driver/") {
			pids = append(pids, p.PID)
		}
	}
	return pids
}
