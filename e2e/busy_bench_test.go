//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

const (
	busyAgentCount = 12
	busyHistory    = 300_000 // bytes of transcript that each agent starts with
	busyCallEvery  = 700 * time.Millisecond
	busyCalls      = 12 // of each agent, while its CPU is measured
)

// team is a number of agents on one machine, each with a pane of its own.
type team struct {
	r      *rig.Rig
	agents []*generatedSession
	panes  []*rig.Screen
}

func newTeam(b *testing.B, size int) team {
	t := team{r: rig.New(b)}
	for i := range size {
		t.agents = append(t.agents, resumeGenerated(b, t.r, fmt.Sprint("busy-", i), busyHistory))
		if err := t.agents[i].hook(`"hook_event_name":"UserPromptSubmit","prompt":"Fix the tests"`); err != nil {
			b.Fatal(err)
		}
	}
	for i, s := range t.agents {
		t.panes = append(t.panes, t.r.Screen("agent-hud", "--session", s.id))
		t.panes[i].Prints("Bash")
	}
	time.Sleep(2 * time.Second) // for the work of starting to end
	return t
}

// work has each agent make this many calls, or fewer if ctx ends. Their calls are spread evenly in time.
func work(ctx context.Context, agents []*generatedSession, calls int) error {
	began, errs := time.Now(), make([]error, len(agents))
	var group sync.WaitGroup
	for i, s := range agents {
		group.Go(func() {
			first := began.Add(busyCallEvery * time.Duration(i) / time.Duration(len(agents)))
			for n := 0; n < calls && errs[i] == nil; n++ {
				select {
				case <-ctx.Done():
					return
				case <-time.After(time.Until(first.Add(time.Duration(n) * busyCallEvery))):
					errs[i] = s.callTool()
				}
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

// cpuTime is what the hooks, the panes and any process that they left running have used so far.
func (t team) cpuTime() (total time.Duration) {
	for _, s := range t.agents {
		total += s.hookCPU
	}
	for _, p := range t.r.Processes() {
		if !slices.Contains(p.Args, "sleep") {
			total += t.r.CPUTime(p.PID)
		}
	}
	return total
}

// BenchmarkBusyAgents compares the CPU that 12 working agents with panes cost, hooks included, with that of one.
func BenchmarkBusyAgents(b *testing.B) {
	cpuMSPerRound := func(size int) float64 {
		t := newTeam(b, size)
		before := t.cpuTime()
		if err := work(b.Context(), t.agents, busyCalls); err != nil {
			b.Fatal(err)
		}
		time.Sleep(busyCallEvery) // for the panes to draw the last calls
		used := t.cpuTime() - before
		for i, s := range t.agents {
			t.r.Kill(t.panes[i].PID)
			t.r.Reports(rig.Fields{"session.tools.calls.Bash": s.day.Calls["Bash"]}, "--session", s.id)
		}
		return used.Seconds() * 1000 / busyCalls
	}
	ratios(b, [2]string{"12-agents", "1-agent"},
		func(int) float64 { return cpuMSPerRound(busyAgentCount) },
		func(int) float64 { return cpuMSPerRound(1) })
}

// BenchmarkWaitShows times one agent's permission request from its hook to another agent's pane, among 12 agents.
// Just before each request a further agent resumes 20 MB. It has no pane, so one of the others has to read it.
func BenchmarkWaitShows(b *testing.B) {
	t := newTeam(b, busyAgentCount)
	pane, waiter := t.panes[0], t.agents[busyAgentCount-1]
	ctx, stop := context.WithCancel(b.Context())
	worked := make(chan error, 1)
	go func() { worked <- work(ctx, t.agents[:busyAgentCount-1], 1<<20) }()

	var delays []float64
	for b.Loop() {
		resumed := resumeGenerated(b, t.r, fmt.Sprint("resumed-", len(delays)), 20*megabyte)
		time.Sleep(50 * time.Millisecond) // for the reading to begin

		// A pane redraws only the cells that change, so each command is a character that no other had.
		command := string(rune('一' + len(delays)))
		err := waiter.hook(waiter.toolEvent("PreToolUse", command))
		began := time.Now()
		if err := errors.Join(err, waiter.hook(waiter.toolEvent("PermissionRequest", command))); err != nil {
			b.Fatal(err)
		}
		pane.Prints(command)
		delays = append(delays, time.Since(began).Seconds()*1000)

		if err := errors.Join(waiter.hook(waiter.toolEvent("PostToolUse", command)), waiter.appendCommand(command)); err != nil {
			b.Fatal(err)
		}
		time.Sleep(2 * time.Second) // for the reading to end
		t.r.Kill(resumed.pid)
	}
	stop()
	if err := <-worked; err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(delays), "median-ms")
	b.ReportMetric(slices.Max(delays), "worst-ms")
}
