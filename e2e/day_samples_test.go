//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"agent-hud/e2e/rig"
)

// use is what some processes hold.
type use struct {
	processes, descriptors int
	rssMiB                 float64
}

func (u use) String() string {
	return fmt.Sprintf("%d: %.0f MiB, %d fds", u.processes, u.rssMiB, u.descriptors)
}

// daySample is taken at the end of each hour.
type daySample struct {
	all, steadyPanes, monitor use
	turns                     int
	// sessionKiB is the size of what is kept for each session, and otherKiB that of the rest but the programs.
	sessionKiB, otherKiB float64
}

func (d *day) sample() (s daySample) {
	// Only the panes, the monitor and the hooks of pi and OpenCode may stay. The rest is passing work.
	var ours []rig.Process
	d.r.Eventually("the passing processes to end", func() bool {
		ours = slices.DeleteFunc(d.r.Processes(), func(p rig.Process) bool { return p.Args[0] == "bash" || strings.Contains(p.Args[0], "tmux") })
		return !slices.ContainsFunc(ours, func(p rig.Process) bool { return !isPane(p) && !isMonitor(p) && !slices.Contains(p.Args, "hook") })
	})
	descriptors := fewestDescriptors(ours)
	for i, p := range ours {
		rss := d.r.MemoryMiB(p.PID, "VmRSS")
		add := func(u *use) { *u = use{u.processes + 1, u.descriptors + descriptors[i], u.rssMiB + rss} }
		if add(&s.all); isMonitor(p) {
			add(&s.monitor)
		} else if slices.Contains(d.steadyPanes, p.PID) {
			add(&s.steadyPanes)
		}
	}
	for _, path := range d.r.StateFiles() {
		info, err := os.Stat(path)
		if err != nil || strings.HasPrefix(path, d.r.State+"/bin/") {
			continue
		}
		if kiB := float64(info.Size()) / 1024; strings.HasPrefix(path, d.r.State+"/sessions/") || strings.HasPrefix(path, d.r.State+"/summaries/") {
			s.sessionKiB += kiB
		} else {
			s.otherKiB += kiB
		}
	}
	for _, session := range d.sessions {
		s.turns += session.Totals.Prompts
	}
	d.b.Logf("%4d turns, %d sessions | all %v | steady panes %v | monitor %v | state %.0f + %.0f KiB",
		s.turns, len(d.sessions), s.all, s.steadyPanes, s.monitor, s.sessionKiB, s.otherKiB)
	return s
}

// fewestDescriptors watches each process for a second, since it may be in the middle of running git.
func fewestDescriptors(processes []rig.Process) []int {
	fewest := make([]int, len(processes))
	for look := range 10 {
		for i, p := range processes {
			if open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.PID)); look == 0 || len(open) < fewest[i] {
				fewest[i] = len(open)
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	return fewest
}

// wantLevel compares the evening with noon. Sessions are kept for two weeks, so their files may grow, but only as the turns do.
func (d *day) wantLevel(noon, evening daySample) {
	atMost := func(what string, got, limit float64) {
		if got > limit {
			d.b.Errorf("%s: %.1f by the evening, over the limit of %.1f", what, got, limit)
		}
	}
	// A killed pane comes back only at the next prompt, so the sum for all is taken for each process.
	for name, pair := range map[string][2]use{"all": {noon.all, evening.all}, "steady panes": {noon.steadyPanes, evening.steadyPanes}, "monitor": {noon.monitor, evening.monitor}} {
		before, after := pair[0], pair[1]
		if before.processes == 0 || after.processes == 0 {
			d.b.Errorf("%s: not running", name)
			continue
		}
		atMost(name+", MiB each", after.rssMiB/float64(after.processes), before.rssMiB/float64(before.processes)*1.2)
		atMost(name+", descriptors each", float64(after.descriptors)/float64(after.processes), float64(before.descriptors)/float64(before.processes)*1.1+5)
	}
	streams := len(slices.DeleteFunc(slices.Clone(d.agents), func(a *standIn) bool { return a.stream == nil }))
	atMost("processes", float64(evening.all.processes), float64(dayPanes+streams+1))
	atMost("KiB of sessions for each turn", evening.sessionKiB/float64(evening.turns), noon.sessionKiB/float64(noon.turns)*1.2)
	atMost("KiB of other state", evening.otherKiB, noon.otherKiB*1.2+32)
}
