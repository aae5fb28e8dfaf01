// Package fifo carries records from many short-lived writers to one reader: a journal that loses
// nothing, and a named pipe that delivers at once. It moves bytes only.
package fifo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
)

const (
	dirMode  = 0o700
	fileMode = 0o600
	// atomicWrite is the PIPE_BUF that POSIX guarantees, and that macOS has.
	atomicWrite = 512
	// unjournaled is the offset of a record that travels by the pipe alone.
	unjournaled = -1
)

// Channel is the directory that holds one session's journal and pipe.
type Channel string

// ForSession is the channel of the session with this id.
func ForSession(id string) Channel { return Channel(registry.Dir(id)) }

// Journal is the path of the journal, which has a record on each line.
func (c Channel) Journal() string { return filepath.Join(string(c), "journal") }

// Pipe is the path of the named pipe.
func (c Channel) Pipe() string { return filepath.Join(string(c), "fifo") }

// Append journals a record, which must hold no line feed, and sends it to the
// reader if there is one. It never blocks, and creates whatever is missing.
func (c Channel) Append(record []byte) error {
	offset, err := c.journal(record)
	return errors.Join(err, c.send(offset, record))
}

// Send passes a record to the reader without journaling it.
func (c Channel) Send(record []byte) error { return c.send(unjournaled, record) }

func (c Channel) journal(record []byte) (offset int64, err error) {
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	file, _, err := regular.Open(c.Journal(), flags)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(string(c), dirMode) == nil {
		file, _, err = regular.Open(c.Journal(), flags)
	}
	if err != nil {
		return unjournaled, fmt.Errorf("journal: %w", err)
	}
	defer file.Close()
	fd := int(file.Fd()) // File.Write would follow a short write with another.
	// One write keeps writers apart with no lock. The first line feed ends
	// whatever a full disk left of an earlier record.
	line := slices.Concat([]byte("\n"), record, []byte("\n"))
	if written, err := syscall.Write(fd, line); written < len(line) {
		return unjournaled, fmt.Errorf("journal: %w", cmp.Or(err, io.ErrShortWrite))
	}
	end, err := syscall.Seek(fd, 0, io.SeekCurrent)
	return end - int64(len(line)), err
}

// journaledSize is how many bytes of the journal a record takes.
func journaledSize(record []byte) int64 { return int64(len(record)) + 2 }

// send writes "offset record", or just a nudge when that would not be atomic.
// It uses system calls because an os.File waits on a full pipe.
func (c Channel) send(offset int64, record []byte) error {
	fd, err := c.openPipe()
	if errors.Is(err, fs.ErrNotExist) {
		err = syscall.Mkfifo(c.Pipe(), fileMode)
		return pipeError(err, syscall.EEXIST)
	} else if err != nil {
		return pipeError(err, syscall.ENXIO)
	}
	defer syscall.Close(fd)

	frame := fmt.Appendf(nil, "%d %s\n", offset, record)
	if len(frame) > atomicWrite {
		frame = []byte("\n")
	}
	_, err = syscall.Write(fd, frame)
	return pipeError(err, syscall.EAGAIN, syscall.EPIPE)
}

// HasReader reports whether some process follows the channel.
func (c Channel) HasReader() bool {
	fd, err := c.openPipe()
	return err == nil && syscall.Close(fd) == nil
}

// openPipe opens the pipe for writing. It fails with ENXIO if no one reads it.
func (c Channel) openPipe() (fd int, err error) {
	return syscall.Open(c.Pipe(), syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
}

// pipeError drops the errors that only mean that no one is reading just now.
func pipeError(err error, harmless ...error) error {
	for _, h := range harmless {
		if err == nil || errors.Is(err, h) {
			return nil
		}
	}
	return fmt.Errorf("fifo: %w", err)
}
