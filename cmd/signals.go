package cmd

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilSignalled ends the context when the terminal closes or the process is asked to stop.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
}

// interruptible lets Ctrl-C end the wait for the keeper, and not its work.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt)
}
