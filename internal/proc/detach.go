package proc

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// Detach starts cmd in a session of its own and does not wait for it. Its streams lead nowhere, since a child that holds
// a hook's stdout stalls the agent. It avoids cmd.Start, whose first call forks twice on Linux, to test for pidfds.
func Detach(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	null, err := syscall.Open(os.DevNull, syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	if err != nil {
		return &os.PathError{Op: "open", Path: os.DevNull, Err: err}
	}
	defer syscall.Close(null)
	files := []uintptr{uintptr(null), uintptr(null), uintptr(null)}
	for _, file := range cmd.ExtraFiles {
		files = append(files, file.Fd())
	}
	cmd.Dir = cmp.Or(cmd.Dir, "/")
	pid, err := syscall.ForkExec(cmd.Path, cmd.Args, &syscall.ProcAttr{Dir: cmd.Dir, Env: cmd.Environ(), Files: files, Sys: &syscall.SysProcAttr{Setsid: true}})
	if runtime.KeepAlive(cmd); err != nil {
		return &os.PathError{Op: "start", Path: cmd.Path, Err: err}
	}
	go syscall.Wait4(pid, nil, 0, nil) //nolint:errcheck // Only reaps the child, should we outlive it.
	return nil
}
