package statusline

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipeCapacity is what a pipe holds on every system. A host's input is about a tenth of it.
const pipeCapacity = 16 << 10

// execShell replaces this process with a shell that runs command on input. A host that cancels
// its status line then signals the command itself, and leaves no orphan.
func execShell(command string, input []byte) error {
	r, err := fileWith(input)
	if err != nil {
		return err
	}
	if err := unix.Dup2(int(r.Fd()), 0); err != nil {
		return err
	}
	return syscall.Exec("/bin/sh", []string{"sh", "-c", command}, os.Environ())
}

// fileWith returns a file that already holds all of input, since no writer survives the exec.
func fileWith(input []byte) (*os.File, error) {
	if len(input) <= pipeCapacity {
		r, w, _ := os.Pipe() // Without one the write fails.
		_, err := w.Write(input)
		return r, err
	}
	file, err := os.CreateTemp("", "agent-hud-")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteAt(input, 0)
	return file, errors.Join(err, os.Remove(file.Name()))
}
