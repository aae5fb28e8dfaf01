package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// ownNamespace is the inode of our PID namespace, or 0 on a kernel that has none.
var ownNamespace = sync.OnceValue(func() uint64 {
	var stat unix.Stat_t
	_ = unix.Stat("/proc/self/ns/pid", &stat)
	return stat.Ino
})

func inspect(pid int) (info, error) {
	stat, err := readEntry(pid, "stat")
	if err != nil {
		return info{}, err
	}
	// The command name may hold anything, so count fields from its end.
	const stateField, parentField, ttyField, startField = 0, 1, 4, 19
	fields := make([][]byte, 0, startField+1)
	for field := range bytes.FieldsSeq(stat[bytes.LastIndexByte(stat, ')')+1:]) {
		if fields = append(fields, field); len(fields) > startField {
			break
		}
	}
	if len(fields) <= startField || bytes.ContainsAny(fields[stateField], "ZX") {
		return info{}, os.ErrProcessDone
	}
	parent, parentErr := strconv.Atoi(string(fields[parentField]))
	start, startErr := strconv.ParseUint(string(fields[startField]), 10, 64)
	tty, _ := strconv.ParseUint(string(fields[ttyField]), 10, 32)
	return info{parent, start, tty}, errors.Join(parentErr, startErr)
}

// ptyPath is empty for a device that is no pseudo-terminal.
func ptyPath(device uint64) string {
	const ptyMajor = 136
	if unix.Major(device) != ptyMajor {
		return ""
	}
	return "/dev/pts/" + strconv.Itoa(int(unix.Minor(device)))
}

func arguments(pid int) []string { return readWords(pid, "cmdline") }

func environment(pid int) []string { return readWords(pid, "environ") }

func readWords(pid int, name string) []string {
	line, _ := readEntry(pid, name)
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}

// awaitExit sleeps on a pidfd. It may return early; the caller checks.
func awaitExit(ctx context.Context, id ID) {
	fd, err := unix.PidfdOpen(id.PID, unix.PIDFD_NONBLOCK)
	if err != nil {
		return
	}
	file := os.NewFile(uintptr(fd), "pidfd")
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Read(func(uintptr) bool { return !id.Alive() })
	}
}

// children lists those that the main thread started.
func children(pid int) (pids []int) {
	list, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/task/" + strconv.Itoa(pid) + "/children")
	for word := range strings.FieldsSeq(string(list)) {
		if child, err := strconv.Atoi(word); err == nil {
			pids = append(pids, child)
		}
	}
	return pids
}

// streams names a process's input and output. It leaves out what it cannot learn.
func streams(pid int) (names []string) {
	for _, fd := range []string{"0", "1"} {
		if name, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/fd/" + fd); err == nil {
			names = append(names, name)
		}
	}
	return names
}

// readEntry reads a file of /proc. os.ReadFile would set up the poller in each hook.
func readEntry(pid int, name string) ([]byte, error) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	for content := make([]byte, 0, 512); ; content = slices.Grow(content, len(content)) {
		n, err := unix.Read(fd, content[len(content):cap(content)])
		// The kernel fills the buffer if it can, so a short read is the last.
		if content = content[:len(content)+max(n, 0)]; len(content) < cap(content) {
			return content, err
		}
	}
}
