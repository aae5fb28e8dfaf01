package proc

import (
	"context"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Redirected reports whether the process's input or output is known to be no terminal. On macOS it runs a program.
func (id ID) Redirected() bool {
	return id.Alive() && slices.ContainsFunc(streams(id.PID), func(name string) bool {
		return !strings.HasPrefix(name, "/dev/pts/") && !strings.HasPrefix(name, "/dev/tty")
	})
}

// streamsByLsof names a process's input and output on a system with no /proc. It leaves out what it cannot learn.
func streamsByLsof(ctx context.Context, lsof string, pid int) (names []string) {
	cmd := exec.CommandContext(ctx, lsof, "-nP", "-a", "-p", strconv.Itoa(pid), "-d", "0,1", "-Fn")
	cmd.WaitDelay = 100 * time.Millisecond // lsof has a child, which may hold the pipe.
	out, _ := cmd.Output()
	for line := range strings.Lines(string(out)) {
		if name, ok := strings.CutPrefix(line, "n"); ok {
			names = append(names, strings.TrimSuffix(name, "\n"))
		}
	}
	return names
}
