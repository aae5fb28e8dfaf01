//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func ccusage() string {
	paths, _ := filepath.Glob(rig.Source(".tools/peers/node_modules/@ccusage/ccusage-linux-*/bin/ccusage"))
	return append(paths, "ccusage")[0]
}

// ratios runs two things in turn, and reports the medians of their times and of the first over the second.
func ratios(b *testing.B, names [2]string, first, second func(n int) float64) {
	var firsts, seconds, quotients []float64
	for b.Loop() {
		one, two := first(len(firsts)), second(len(firsts))
		firsts, seconds, quotients = append(firsts, one), append(seconds, two), append(quotients, one/two)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(firsts), names[0]+"-ms")
	b.ReportMetric(median(seconds), names[1]+"-ms")
	b.ReportMetric(median(quotients), names[0]+"/"+names[1])
}

func statusLine(b *testing.B, r *rig.Rig, s *generatedSession) func(int) float64 {
	kept := filepath.Join(r.Temp, "agent-hud-hook")
	r.Run("cp", rig.HookBinary(), kept)
	return func(n int) float64 {
		var out strings.Builder
		cmd := r.Command(kept, "statusline")
		cmd.Stdout = &out
		defer func() { wantText(b, out.String(), "45%") }()
		return wallMS(b, cmd, s.env, s.statusInput(n))
	}
}

// BenchmarkStatusLine times the one-line HUD on a session of 50 MB, and again once the monitor has counted today's spending.
func BenchmarkStatusLine(b *testing.B) {
	r := rig.New(b)
	empty, s := emptyProgram(b, r), resumeGenerated(b, r, "long", 50*megabyte)
	compare := func(b *testing.B) {
		ratios(b, [2]string{"statusline", "empty"}, statusLine(b, r, s), func(int) float64 {
			cmd := r.Command(empty)
			cmd.Stdout = new(strings.Builder)
			return wallMS(b, cmd, nil, []byte("{}"))
		})
	}
	b.Run("alone", compare)
	r.Run("agent-hud", "install", "claude")
	r.Screen("agent-hud", "monitor")
	r.Eventually("today's spending", func() bool { return r.Status().Get("spent.today.usd").Exists() })
	b.Run("today", compare)
}

// BenchmarkPeers times it against other status lines.
func BenchmarkPeers(b *testing.B) {
	r := rig.New(b)
	s := resumeGenerated(b, r, "long", 50*megabyte)
	ours := statusLine(b, r, s)
	for name, command := range map[string][]string{
		"ccusage":      {ccusage(), "statusline", "--offline", "--no-cache"},
		"ccstatusline": {rig.Source(".tools/node/bin/node"), rig.Source(".tools/peers/node_modules/.bin/ccstatusline")},
	} {
		b.Run(name, func(b *testing.B) {
			ratios(b, [2]string{"statusline", name}, ours, func(n int) float64 {
				return wallMS(b, r.Command(command[0], command[1:]...), nil, s.statusInput(n))
			})
		})
	}
}

// runStatus runs `status --json`, and checks that it counted every prompt and call.
func runStatus(b *testing.B, s *generatedSession) cost {
	var out strings.Builder
	cmd := s.r.Command("agent-hud", "status", "--json")
	cmd.Stdout = &out
	used := measure(b, cmd, nil)
	counts := map[string]int{"prompts": s.day.Prompts}
	for tool, calls := range s.day.Calls {
		counts["tools.calls."+tool] = calls
	}
	for field, want := range counts {
		if got := gjson.Get(out.String(), "session."+field).Int(); got != int64(want) {
			b.Fatalf("%s is %d, want %d", field, got, want)
		}
	}
	return used
}

// cost is what one run of a program took.
type cost struct{ wallMS, cpuMS, peakMiB float64 }

func measure(b *testing.B, cmd *exec.Cmd, stdin []byte) cost {
	wall := wallMS(b, cmd, nil, stdin)
	ended := cmd.ProcessState
	return cost{wall, (ended.UserTime() + ended.SystemTime()).Seconds() * 1000, peakMiB(cmd)}
}

func peakMiB(cmd *exec.Cmd) float64 {
	return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// costRatios is ratios, with the same for CPU time and with the first's peak of memory.
func costRatios(b *testing.B, names [2]string, first, second func(n int) cost) {
	var one cost
	var peak float64
	var quotients []float64
	ratios(b, names, func(n int) float64 {
		one = first(n)
		peak = max(peak, one.peakMiB)
		return one.wallMS
	}, func(n int) float64 {
		two := second(n)
		quotients = append(quotients, one.cpuMS/two.cpuMS)
		return two.wallMS
	})
	b.ReportMetric(median(quotients), "cpu-"+names[0]+"/"+names[1])
	b.ReportMetric(peak, "peak-MiB")
}

// dropCaches leaves only the record and the journal in the session's directory.
func dropCaches(b *testing.B, s *generatedSession) {
	paths, _ := filepath.Glob(filepath.Join(s.r.State, "sessions", s.id, "*"))
	if len(paths) == 0 {
		b.Fatalf("session %s has no directory", s.id)
	}
	for _, path := range paths {
		if name := filepath.Base(path); name != "session.json" && name != "journal" {
			if err := os.RemoveAll(path); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkFirstRead times `status` on a transcript that it has never read.
func BenchmarkFirstRead(b *testing.B) {
	firstRead := func(b *testing.B, s *generatedSession) func(int) cost {
		return func(int) cost {
			dropCaches(b, s)
			return runStatus(b, s)
		}
	}
	r := rig.New(b)
	s := resumeGenerated(b, r, "long", 50*megabyte)
	b.Run("50MB", func(b *testing.B) {
		costRatios(b, [2]string{"status", "ccusage"}, firstRead(b, s), func(n int) cost {
			return measure(b, r.Command(ccusage(), "statusline", "--offline", "--no-cache"), s.statusInput(n))
		})
	})
	b.Run("500MB", func(b *testing.B) {
		large := resumeGenerated(b, rig.New(b), "longer", 500*megabyte)
		costRatios(b, [2]string{"500MB", "50MB"}, firstRead(b, large), firstRead(b, s))
	})
}

// BenchmarkSecondStatus times a second `status` on a session of 50 MB against the first.
// The agent makes one more call in between, so the second has something new to read.
func BenchmarkSecondStatus(b *testing.B) {
	s := resumeGenerated(b, rig.New(b), "long", 50*megabyte)
	var firsts, seconds, quotients []float64
	for b.Loop() {
		dropCaches(b, s)
		first := runStatus(b, s).wallMS
		if err := s.callTool(); err != nil {
			b.Fatal(err)
		}
		second := runStatus(b, s).wallMS
		firsts, seconds, quotients = append(firsts, first), append(seconds, second), append(quotients, second/first)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(firsts), "first-ms")
	b.ReportMetric(median(seconds), "second-ms")
	b.ReportMetric(median(quotients), "second/first")
}
