//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"agent-hud/e2e/rig"
	"agent-hud/e2e/workday"
)

// largestSession is a long session with 200 subagents, among 50 other agents. Its running turn has changed 50,000 files.
// The first and last files have 始 and 終 in their names.
func largestSession(b *testing.B, r *rig.Rig) *generatedSession {
	writeFiles := func(content string) {
		r.Write("a/始.ts", content)
		r.Write("z/終.ts", content)
		for i := range 50_000 - 2 {
			r.Write(fmt.Sprintf("packages/p%d/file%d.ts", i/100, i), fmt.Sprintf("// Part %d\n%s", i%100, content))
		}
	}
	writeFiles("const total = price * 3;\n")
	r.Commit()
	for i := range 50 {
		resumeGenerated(b, r, fmt.Sprint("other-", i), 2*megabyte).list()
	}
	s := resumeGenerated(b, r, "largest", 50*megabyte)
	s.day.Dir = "/shop" // where its transcript is
	account := workday.Account{Dir: r.Home + "/.claude", Write: (*workday.Session).WriteTurns}
	err := errors.Join(s.hook(`"hook_event_name":"UserPromptSubmit","prompt":"Use the rate everywhere"`), r.Command("agent-hud", "monitor").Start())
	r.Eventually("the turn's first snapshot", func() bool {
		_, err := r.Try("grep", "-q", `"from"`, r.State+"/sessions/largest/changes/turns.json")
		return err == nil
	})
	for i := range 200 {
		err = errors.Join(err, account.AddSubagent(s.day, i, megabyte/10),
			s.hook(fmt.Sprintf(`"hook_event_name":"SubagentStart","agent_id":"a%016x","agent_type":"Explore"`, i)))
	}
	writeFiles("const total = price * rate;\n")
	if err := errors.Join(err, s.callTool()); err != nil {
		b.Fatal(err)
	}
	return s
}

// BenchmarkKeys times a key, a resize or a hook to the pane's output in the largest session, while its agent makes calls.
// The target is two frames, 33 ms. A hook's time includes its start.
func BenchmarkKeys(b *testing.B) {
	const escape = "\x1b[27u" // A bare escape byte is held back, in case it starts a sequence.
	r := rig.New(b)
	r.Timeout = time.Minute
	s := largestSession(b, r)
	pane := r.Screen(installedCopy(r, rig.Binary()), "--session", s.id)
	pane.Resize(160, 900) // Files shows only if there is room below the agents and subagents.
	pane.Prints("始")
	pane.Resize(44, 50)
	pane.Type("t")
	pane.Prints("Turns")
	pane.Type("d")
	began := time.Now()
	pane.Prints("始")
	diffRead := time.Since(began)
	pane.Type(escape + escape)

	times, count := map[string][]float64{}, 0
	measure := func(name, shows string, act func()) {
		count++
		time.Sleep(time.Duration(20+count*7%23) * time.Millisecond) // Inputs come at any phase of a frame.
		pane.Discard()
		began := time.Now()
		act()
		pane.Prints(shows)
		times[name] = append(times[name], time.Since(began).Seconds()*1000)
	}
	press := func(name, key, shows string) { measure(name, shows, func() { pane.Type(key) }) }
	began, cpu := time.Now(), r.CPUTime(pane.PID)
	for b.Loop() {
		measure("resize", "Sonnet", func() { pane.Resize(160, 50) }) // Only wide rows name the model.
		measure("resize", "shop", func() { pane.Resize(44, 50) })
		press("help", "?", "most urgent")
		press("back", escape, "shop")
		press("turns", "t", "everywhere")
		press("diff", "d", "loading")
		press("back", escape, "everywhere")
		press("back", escape, "shop")
		for _, title := range []string{"Context", "Cost", "Sessions", "Tools"} {
			press("details", "\t", title[2:]) // Two of them start alike.
		}
		command := string(rune('一' + count))
		before, after := s.toolEvent("PreToolUse", command), s.toolEvent("PostToolUse", command)
		var err error
		measure("event", command, func() { err = s.hook(before) })
		if err := errors.Join(err, s.appendCommand(command), s.hook(after)); err != nil {
			b.Fatal(err)
		}
		press("details", "\t", "Explore")
		press("details", "\t", "始")
		press("scroll", "G", "終")
		press("scroll", "g", "始")
		press("back", escape, "shop")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(r.CPUTime(pane.PID)-cpu)/float64(time.Since(began)), "cores")
	b.ReportMetric(r.MemoryMiB(pane.PID, "VmHWM"), "peak-MiB")
	b.ReportMetric(diffRead.Seconds(), "diff-read-s")
	for _, name := range slices.Sorted(maps.Keys(times)) {
		b.Logf("%-8s median %5.1f ms, p99 %5.1f ms", name, median(times[name]), percentile(times[name], 99))
	}
	all := slices.Concat(slices.Collect(maps.Values(times))...)
	b.ReportMetric(median(all), "median-ms")
	b.ReportMetric(percentile(all, 99), "p99-ms")
	wantText(b, r.Run("agent-hud", "sessions"), "50 need you") // The rig kills its agents after four minutes.
}
