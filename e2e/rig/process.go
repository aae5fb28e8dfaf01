//go:build e2e

package rig

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Process is a running program of one rig.
type Process struct {
	PID  int
	Args []string
}

// Processes lists the rig's processes. Daemons leave the process tree, so a process is recognised by its HOME, or by
// its working directory if it overwrites its environment as redis-server does. A child that has yet to exec looks
// like its parent, and is left out.
func (r *Rig) Processes() []Process {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	var found []Process
	for _, dir := range dirs {
		cwd, _ := os.Readlink(dir + "/cwd")
		if strings.HasPrefix(cwd, r.dir+"/") || slices.Contains(nulSeparated(dir+"/environ"), "HOME="+r.Home) {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			if stat, args := statFields(pid), nulSeparated(dir+"/cmdline"); len(stat) > 1 && !slices.Equal(args, nulSeparated("/proc/"+stat[1]+"/cmdline")) {
				found = append(found, Process{PID: pid, Args: args})
			}
		}
	}
	return found
}

// Kill sends SIGKILL to a process of this rig and waits until it is gone.
func (r *Rig) Kill(pid int) {
	r.t.Helper()
	if !r.Alive(pid) {
		r.t.Fatalf("process %d is not running on this rig", pid)
	}
	r.must(syscall.Kill(pid, syscall.SIGKILL))
	r.Eventually(fmt.Sprintf("process %d to die", pid), func() bool { return !r.Alive(pid) })
}

// Alive reports whether a process of this rig is running.
func (r *Rig) Alive(pid int) bool {
	return slices.ContainsFunc(r.Processes(), func(p Process) bool { return p.PID == pid })
}

// CPUTime returns what a process and its finished children have used.
func (r *Rig) CPUTime(pid int) time.Duration {
	r.t.Helper()
	fields := statFields(pid)
	childUser, _ := strconv.Atoi(fields[13])
	childSystem, _ := strconv.Atoi(fields[14])
	return r.OwnCPUTime(pid) + time.Duration(childUser+childSystem)*10*time.Millisecond
}

// OwnCPUTime leaves out the children.
func (r *Rig) OwnCPUTime(pid int) time.Duration {
	r.t.Helper()
	// The process's CPU clock, as clock_getcpuclockid makes it: /proc counts only in ticks.
	var own unix.Timespec
	r.must(unix.ClockGettime(^int32(pid)<<3|2, &own))
	return time.Duration(own.Nano())
}

// MemoryMiB returns a figure of /proc/PID/status, such as VmRSS.
func (r *Rig) MemoryMiB(pid int, field string) float64 {
	r.t.Helper()
	_, rest, _ := strings.Cut(r.Read(fmt.Sprintf("/proc/%d/status", pid)), field+":")
	var kiB float64
	_, err := fmt.Sscan(rest, &kiB)
	r.must(err)
	return kiB / 1024
}

func (r *Rig) killProcesses() error {
	var left []Process
	gone := poll(10*time.Second, func() bool {
		left = r.Processes()
		for _, p := range left {
			_ = syscall.Kill(p.PID, syscall.SIGKILL) // It may have just exited.
		}
		return len(left) == 0
	})
	if !gone {
		return fmt.Errorf("processes outlived the test: %v", left)
	}
	return nil
}

// statFields is /proc/PID/stat from the state on, or nothing if the process has gone.
func statFields(pid int) []string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}

func nulSeparated(path string) []string {
	content, _ := os.ReadFile(path)
	return strings.Split(strings.TrimSuffix(string(content), "\x00"), "\x00")
}
