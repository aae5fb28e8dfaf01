//go:build e2e

package rig

import (
	"bytes"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Screen is a program on a bare pseudo-terminal of 44 by 50, so that no multiplexer adds to its timings.
type Screen struct {
	PID int

	r      *Rig
	master *os.File
	output chan []byte
}

// Screen starts a program.
func (r *Rig) Screen(name string, args ...string) *Screen {
	r.t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	r.must(err)
	fd := int(master.Fd())
	r.must(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	r.must(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 44}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	r.must(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	r.must(err)
	defer tty.Close()

	cmd := r.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	r.must(cmd.Start())
	s := &Screen{PID: cmd.Process.Pid, r: r, master: master, output: make(chan []byte, 1<<16)}
	go func() {
		defer master.Close()
		defer cmd.Wait() //nolint:errcheck // It is killed.
		for chunk := make([]byte, 1<<14); ; {
			n, err := master.Read(chunk)
			if err != nil {
				return
			}
			s.output <- bytes.Clone(chunk[:n])
		}
	}()
	return s
}

// Type sends text as keys.
func (s *Screen) Type(text string) {
	s.r.t.Helper()
	_, err := s.master.WriteString(text)
	s.r.must(err)
}

// Resize changes the terminal's size.
func (s *Screen) Resize(width, height uint16) {
	s.r.t.Helper()
	s.r.must(unix.IoctlSetWinsize(int(s.master.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: height, Col: width}))
}

// Discard drops what the program has written so far.
func (s *Screen) Discard() {
	for len(s.output) > 0 {
		<-s.output
	}
}

// Prints waits until the program writes a text. The pane redraws only the cells that change, so the text must differ
// from what it replaces.
func (s *Screen) Prints(text string) {
	s.r.t.Helper()
	var seen []byte
	for deadline := time.After(capTimeout(s.r.Timeout)); !bytes.Contains(seen, []byte(text)); {
		select {
		case chunk := <-s.output:
			seen = append(seen[max(0, len(seen)-len(text)):], chunk...)
		case <-deadline:
			s.r.t.Fatalf("never printed %q", text)
		}
	}
}
