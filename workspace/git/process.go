package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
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

	var copies errgroup.Group
	var writeEnds []*os.File
	for _, output := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		// exec's own pipes would drop the output if we were stopped or starved for WaitDelay as cmd ended.
		from, writeEnd, pipeErr := os.Pipe()
		if err = pipeErr; err != nil {
			break
		}
		to := *output
		*output, writeEnds = writeEnd, append(writeEnds, writeEnd)
		copies.Go(func() error { return drain(ctx, to, from) })
	}
	if err == nil {
		err = cmd.Run()
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // Only the input was left, and cmd has succeeded.
	}
	_ = input.Close() // A child that cmd left behind would keep the pipes open.
	for _, writeEnd := range writeEnds {
		_ = writeEnd.Close()
	}
	copyErr := copies.Wait()
	return cmp.Or(ctx.Err(), err, copyErr)
}

// drain copies from a pipe until it or ctx ends, and closes it.
func drain(ctx context.Context, to io.Writer, from *os.File) error {
	defer from.Close()
	defer context.AfterFunc(ctx, func() { _ = from.Close() })()
	_, err := io.Copy(to, from)
	return err
}
