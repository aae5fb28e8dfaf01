//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

// livePane is a pane, and the input of a long-lived hook that feeds its session.
func livePane(b *testing.B, r *rig.Rig) (*rig.Screen, func(fields string)) {
	hook := r.Command("agent-hud-hook", "hook", "pi")
	input, err := hook.StdinPipe()
	if err == nil {
		err = hook.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	send := func(fields string) { _, _ = io.WriteString(input, `{"session":"s",`+fields+"}\n") }
	send(fmt.Sprintf(`"type":"session_start","cwd":%q`, r.Workspace))
	pane := r.Screen(installedCopy(r, rig.Binary()))
	pane.Prints("idle")
	return pane, send
}

func promptFields(text string) string {
	return fmt.Sprintf(`"type":"message_end","message":{"role":"user","content":%q}`, text)
}

// BenchmarkLatency times an event from the hook's input to the pane's output, against a frame at 60 Hz.
func BenchmarkLatency(b *testing.B) {
	const frame = time.Second / 60
	pane, send := livePane(b, rig.New(b))
	var frames []float64
	for b.Loop() {
		// Events come at any phase of a frame, and some find the renderer asleep.
		time.Sleep(time.Duration(20+len(frames)*7%23+len(frames)%20/19*700) * time.Millisecond)
		text, began := string(rune('一'+len(frames))), time.Now()
		send(promptFields(text))
		pane.Prints(text)
		frames = append(frames, float64(time.Since(began))/float64(frame))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(frames), "median-frames")
	b.ReportMetric(percentile(frames, 95), "p95-frames")
	b.ReportMetric(percentile(frames, 99), "p99-frames")
}

// BenchmarkMemory weighs a pane that has followed 100,000 events: calls, their results and replies.
func BenchmarkMemory(b *testing.B) {
	r := rig.New(b)
	pane, send := livePane(b, r)
	for b.Loop() {
		for i := range 100_000/3 + 1 {
			send(`"type":"message_end","message":{"role":"assistant","model":"m","usage":{"input":900,"cost":{"total":0.01}}}`)
			send(fmt.Sprintf(`"type":"tool_execution_start","call":{"id":"toolu_%[1]d","name":"bash","arguments":{"command":"go test ./part%[1]d"}}`, i))
			send(fmt.Sprintf(`"type":"tool_execution_end","message":{"toolCallId":"toolu_%d","toolName":"bash"}`, i))
		}
		send(promptFields("終"))
		pane.Prints("終")
	}
	time.Sleep(settleTime)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(r.MemoryMiB(pane.PID, "VmRSS"), "MiB")
	b.ReportMetric(r.MemoryMiB(pane.PID, "RssAnon"), "own-MiB") // The rest is the program's file, which all panes share.
	b.ReportMetric(r.MemoryMiB(pane.PID, "VmHWM"), "peak-MiB")
}

// BenchmarkCrowd compares a pane among 20 live sessions of 2 MB and 2,000 ended ones with a pane that is alone.
func BenchmarkCrowd(b *testing.B) {
	alone, crowded := rig.New(b), rig.New(b)
	addCrowd(b, crowded)
	resumeGenerated(b, alone, "live", 2*megabyte)
	rigs := []*rig.Rig{alone, crowded}

	var starts []float64
	var panes [2]*rig.Screen
	for round := range 15 {
		var took [2]time.Duration
		for i, r := range rigs {
			began := time.Now()
			panes[i] = r.Screen("agent-hud")
			panes[i].Prints("shop")
			if took[i] = time.Since(began); round < 14 {
				r.Kill(panes[i].PID)
			}
		}
		starts = append(starts, float64(took[1])/float64(took[0]))
	}
	panes[1].Prints("Sessions")
	time.Sleep(settleTime)
	before := [2]time.Duration{alone.CPUTime(panes[0].PID), crowded.CPUTime(panes[1].PID)}
	for b.Loop() {
		time.Sleep(idleWindow)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(starts), "start-ratio")
	inCrowd := float64(crowded.CPUTime(panes[1].PID) - before[1])
	b.ReportMetric(inCrowd/float64(alone.CPUTime(panes[0].PID)-before[0]), "idle-cpu-ratio")
	b.ReportMetric(100*inCrowd/float64(b.Elapsed()), "idle-%core")
	b.ReportMetric(crowded.MemoryMiB(panes[1].PID, "VmRSS")/alone.MemoryMiB(panes[0].PID, "VmRSS"), "memory-ratio")
}

// addCrowd adds 20 live sessions of 2 MB and 2,000 ended ones.
func addCrowd(b *testing.B, r *rig.Rig) {
	for i := range 2000 {
		dir := filepath.Join(r.State, "sessions", fmt.Sprint("ended-", i))
		r.Write(dir+"/session.json", fmt.Sprintf(`{"v":1,"data":{"id":"ended-%d","host":"claude"}}`, i))
		r.Write(dir+"/journal", strings.Repeat(`{"v":1,"kind":"closed"}`+"\n", 100))
	}
	for i := range 20 {
		resumeGenerated(b, r, fmt.Sprint("live-", i), 2*megabyte)
	}
}

// BenchmarkSessionsLine times `sessions --line` in a crowd, with and without a follower, and the bare start of the program.
func BenchmarkSessionsLine(b *testing.B) {
	r := rig.New(b)
	addCrowd(b, r)
	empty, program := emptyProgram(b, r), installedCopy(r, rig.Binary())
	r.Run(program, "sessions") // The first listing reads every session.
	compare := func(name string, args ...string) {
		b.Run(name, func(b *testing.B) {
			ratios(b, [2]string{name, "empty"},
				func(int) float64 { return wallMS(b, r.Command(program, args...), nil, nil) },
				func(int) float64 { return wallMS(b, r.Command(empty), nil, nil) })
		})
	}
	compare("start", "--version")
	compare("alone", "sessions", "--line")
	r.Screen(program, "sessions", "--follow").Prints("shop")
	compare("followed", "sessions", "--line")
}
