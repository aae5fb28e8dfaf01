package git

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// runInGroup runs cmd in a process group that ends when cmd, ctx or this program does, even by SIGKILL. The
// group's leader is a shell that kills the group once its input closes, and only we hold the other end.
func runInGroup(ctx context.Context, cmd *exec.Cmd) error {
	leader := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := leader.StdinPipe()
	if err != nil {
		return err
	}
	if err := leader.Start(); err != nil {
		return err
	}
	defer func() {
		_ = input.Close()
		_ = leader.Wait()
	}()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	cmd.Cancel, cmd.WaitDelay = input.Close, time.Second
	if err = cmd.Run(); ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
