package terminaltest

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"agent-hud/internal/proc"

	"github.com/creack/pty"
)

const (
	rows = 40
	// CellPixels is the width of a cell.
	CellPixels = 16
)

// A TTY is a program on a pseudo-terminal. It ends with the test.
type TTY struct {
	PID int

	file   *os.File
	exited chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

// StartTTY runs a command with only these variables and PATH.
func StartTTY(t *testing.T, width int, env, command []string) (*TTY, error) {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	file, err := pty.StartWithSize(cmd, size(width))
	if err != nil {
		return nil, err
	}
	tty := &TTY{PID: cmd.Process.Pid, file: file, exited: make(chan struct{})}
	go tty.record()
	go func() {
		_ = cmd.Wait()
		close(tty.exited)
	}()
	t.Cleanup(func() {
		<-tty.exited
		_ = file.Close()
	})
	// Start returns a moment before the kernel can tell a process's variables.
	process, _ := proc.Of(tty.PID)
	eventually(func() bool { return tty.Exited() || process.Getenv()("PATH") != "" })
	return tty, nil
}

func size(width int) *pty.Winsize {
	return &pty.Winsize{Rows: rows, Cols: uint16(width), X: uint16(width * CellPixels)} //nolint:gosec // A width is small.
}

func (tty *TTY) record() {
	for buffer := make([]byte, 4096); ; {
		n, err := tty.file.Read(buffer)
		tty.mu.Lock()
		tty.output.Write(buffer[:n])
		tty.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Output is all that has been written to the terminal.
func (tty *TTY) Output() string {
	tty.mu.Lock()
	defer tty.mu.Unlock()
	return tty.output.String()
}

// Type sends keys to the program.
func (tty *TTY) Type(keys string) { _, _ = tty.file.WriteString(keys) }

// Exited reports whether the program has ended.
func (tty *TTY) Exited() bool {
	select {
	case <-tty.exited:
		return true
	default:
		return false
	}
}
