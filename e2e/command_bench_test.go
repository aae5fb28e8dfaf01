//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"agent-hud/e2e/rig"
	"agent-hud/e2e/workday"
)

// BenchmarkCommands times each command that only reads, warm and with no monitor, against an empty Go program.
// The CPU time leaves out the programs that the command runs.
func BenchmarkCommands(b *testing.B) {
	for _, size := range []struct {
		name                        string
		live, subagents, past, days int
	}{{"small", 3, 2, 30, 14}, {"large", 50, 200, 2000, 365}} {
		b.Run(size.name, func(b *testing.B) {
			r := rig.New(b)
			account := workday.Account{
				Dir: r.Home + "/.claude", Start: time.Now().AddDate(0, 0, -size.days-1), Days: size.days, Write: (*workday.Session).WriteTurns,
			}
			_, err := account.Fill(size.past, size.past*megabyte/5)
			var shown *generatedSession
			for i := range size.live {
				shown = resumeGenerated(b, r, fmt.Sprint("live-", i), 2*megabyte)
				shown.list()
			}
			shown.day.Dir = "/shop" // where its transcript is
			for i := range size.subagents {
				err = errors.Join(err, account.AddSubagent(shown.day, i, megabyte/10))
			}
			if err != nil {
				b.Fatal(err)
			}
			empty, program := emptyProgram(b, r), installedCopy(r, rig.Binary())

			compare := func(name string, args ...string) {
				b.Run(name, func(b *testing.B) {
					r.Run(program, args...)
					costRatios(b, [2]string{"command", "empty"},
						func(int) cost { return measureAlone(b, r, r.Command(program, args...)) },
						func(int) cost { return measureAlone(b, r, r.Command(empty)) })
				})
			}
			for _, line := range []string{"--version", "status", "sessions", "sessions --line", "report", "changes", "usage", "history", "cgc status"} {
				compare(line, strings.Fields(line)...)
			}
			r.Run("rm", "-r", ".git") // Only status runs git here, and the target leaves that time out.
			compare("status outside git", "status")
			wantText(b, r.Run(program, "sessions"), fmt.Sprint(size.live, " need you"))
		})
	}
}

// measureAlone is measure without the CPU time of the program's children.
func measureAlone(b *testing.B, r *rig.Rig, cmd *exec.Cmd) cost {
	start := time.Now()
	// Until it is reaped, a process that has ended still has its own clock.
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	} else if err := unix.Waitid(unix.P_PID, cmd.Process.Pid, nil, unix.WEXITED|unix.WNOWAIT, nil); err != nil {
		b.Fatal(err)
	}
	used := cost{wallMS: time.Since(start).Seconds() * 1000, cpuMS: r.OwnCPUTime(cmd.Process.Pid).Seconds() * 1000}
	if err := cmd.Wait(); err != nil {
		b.Fatal(err)
	}
	used.peakMiB = peakMiB(cmd)
	return used
}
