//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

// BenchmarkFresh times an edit's way into the graph against `cgc update`, on the source of Pygments.
func BenchmarkFresh(b *testing.B) {
	for _, kind := range []string{"falkor", "locking"} {
		b.Run(kind, func(b *testing.B) {
			r := graphRig(b, kind)
			source, _ := filepath.Glob(rig.Source(".tools/cgc-falkor/lib/python3.*/site-packages/pygments"))
			r.Run("cp", "-r", source[0], ".")
			began := time.Now()
			r.Run("cgc", "update", ".")
			update := time.Since(began).Seconds()
			r.Run("agent-hud", "cgc", "sync")
			awaitNoGraphProcess(r)

			// A new session, whose first edit comes once the server has settled.
			c, states := connect(b, r), r.GateStates()
			wantText(b, c.callers("total"), "checkout")
			time.Sleep(20 * time.Second)
			var seconds []float64
			for b.Loop() {
				name := fmt.Sprint("added_", len(seconds))
				began := time.Now()
				r.Run("sh", "-c", fmt.Sprintf(`printf '\ndef %[1]s():\n    pass\n' >> pygments/console.py
					printf '\nfrom pygments.console import %[1]s\ndef uses_%[1]s():\n    %[1]s()\n' >> pygments/cmdline.py`, name))
				states.WaitFor("drift", "syncing", "clean")
				seconds = append(seconds, time.Since(began).Seconds())
				wantText(b, c.callers(name), "uses_"+name)
				time.Sleep(3 * time.Second)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(graphStatus(r).Get("files").Int()), "files")
			b.ReportMetric(update, "update-s")
			b.ReportMetric(seconds[0], "first-edit-s")
			b.ReportMetric(median(seconds), "edit-s")
			b.ReportMetric(median(seconds)/update, "edit/update")
		})
	}
}
