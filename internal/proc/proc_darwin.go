package proc

import (
	"context"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

// ownNamespace is 0, since macOS has no PID namespaces.
func ownNamespace() uint64 { return 0 }

func inspect(pid int) (info, error) {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return info{}, err
	}
	if pid <= 0 || p.Proc.P_stat == zombie {
		return info{}, os.ErrProcessDone
	}
	tty := max(p.Eproc.Tdev, 0) // With no terminal it is -1.
	return info{int(p.Eproc.Ppid), uint64(p.Proc.P_starttime.Nano()), uint64(tty)}, nil
}

// ptyPath is empty for a device that is no pseudo-terminal.
func ptyPath(device uint64) string {
	path := fmt.Sprintf("/dev/ttys%03d", unix.Minor(device))
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil || uint64(stat.Rdev) != device {
		return ""
	}
	return path
}

func arguments(pid int) []string {
	args, _ := startWords(pid)
	return args
}

func environment(pid int) []string {
	_, env := startWords(pid)
	return env
}

func startWords(pid int) (args, env []string) {
	raw, _ := unix.SysctlRaw("kern.procargs2", pid)
	return parseProcargs(raw)
}

// awaitExit returns at once, which leaves Wait to poll.
func awaitExit(context.Context, ID) {}

func children(pid int) (pids []int) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for i := range all {
		if int(all[i].Eproc.Ppid) == pid {
			pids = append(pids, int(all[i].Proc.P_pid))
		}
	}
	return pids
}

func streams(pid int) []string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return streamsByLsof(ctx, "/usr/sbin/lsof", pid)
}
