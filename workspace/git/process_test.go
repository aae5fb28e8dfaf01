package git

import (
	"io"
	"os/exec"
	"testing"
	"time"
)

// lateWriter is as slow as a process that has been stopped for a while.
type lateWriter struct{ text string }

func (w *lateWriter) Write(p []byte) (int, error) {
	time.Sleep(1200 * time.Millisecond)
	w.text += string(p)
	return len(p), nil
}

func TestOutputIsKeptWhenItIsReadLate(t *testing.T) {
	t.Parallel()
	var out lateWriter
	// The child that stays behind holds the pipes.
	cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", "sleep 600 & echo done")
	cmd.Stdout, cmd.Stderr = &out, io.Discard
	if err := runInGroup(t.Context(), cmd); err != nil || out.text != "done\n" {
		t.Errorf("got %q, %v", out.text, err)
	}
}
