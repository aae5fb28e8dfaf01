package proc

import (
	"context"
	"os"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

func inspect(pid int) (info, error) {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return info{}, err
	}
	if pid <= 0 || p.Proc.P_stat == zombie {
		return info{}, os.ErrProcessDone
	}
	return info{int(p.Eproc.Ppid), uint64(p.Proc.P_starttime.Nano())}, nil
}

// awaitExit returns at once, which leaves Wait to poll.
func awaitExit(context.Context, ID) {}
