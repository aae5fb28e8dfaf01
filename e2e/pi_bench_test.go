//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

// BenchmarkPi times a run of 50 tools with and without the extension, in turn. The model takes no time.
func BenchmarkPi(b *testing.B) {
	for _, version := range rig.PiVersions {
		b.Run(version, func(b *testing.B) {
			r := rig.New(b)
			r.AddPi(version)
			r.Run("agent-hud", "install", "pi")
			var calls []rig.Reply
			for i := range 50 {
				calls = append(calls, rig.PiShell(fmt.Sprint("seq ", i)))
			}
			seconds := func(flags ...string) (start, run float64) {
				began := time.Now()
				pi := r.PiRPC("pi", flags...)
				defer pi.Quit()
				start, began = time.Since(began).Seconds(), time.Now()
				pi.Ask("count", calls...)
				return start, time.Since(began).Seconds()
			}
			r.Run("cp", "-r", r.PiFile(""), r.Home+"/bare")
			r.Run("rm", "-r", r.Home+"/bare/extensions")
			var starts, runs []float64
			for b.Loop() {
				r.Setenv("PI_CODING_AGENT_DIR", r.Home+"/bare")
				bareStart, bare := seconds()
				r.Setenv("PI_CODING_AGENT_DIR", r.PiFile(""))
				start, run := seconds()
				starts, runs = append(starts, start-bareStart), append(runs, run/bare)
			}
			r.Reports(rig.Fields{"session.tools.calls.bash": 50})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*median(starts), "added-start-ms")
			b.ReportMetric(median(runs), "with/without")
		})
	}
}
