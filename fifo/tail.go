package fifo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// LineLimit is the longest line that a Tail delivers.
const LineLimit = 64 << 20

const readBuffer = 256 << 10

// Tail reads the lines that a file gains. The file may not exist yet; if it is
// replaced or truncated, it is read again from the start.
type Tail struct {
	Path string

	file   fs.FileInfo
	Offset int64
	size   int64 // at the last read that reached the end
}

// Read passes each new, complete, non-empty line to emit, which must not keep
// it. After about budget bytes it stops and reports that there is more.
func (t *Tail) Read(budget int64, emit func(line []byte)) (more bool, err error) {
	info, err := os.Stat(t.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		t.Offset, t.size = 0, 0
		return false, nil
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a regular file", t.Path)
	case !os.SameFile(info, t.file) || info.Size() < t.Offset:
		t.file, t.Offset, t.size = info, 0, 0
	}
	if info.Size() == t.size || info.Size() == t.Offset {
		return false, nil
	}
	file, err := os.Open(t.Path)
	if err != nil {
		return false, err
	}
	defer file.Close()

	unread := info.Size() - t.Offset
	lines := bufio.NewReaderSize(io.NewSectionReader(file, t.Offset, unread), int(min(unread, readBuffer)))
	for start := t.Offset; t.Offset-start < budget; {
		line, size, readErr := readLine(lines)
		if errors.Is(readErr, io.EOF) {
			t.size = info.Size()
			return false, err
		} else if readErr != nil {
			return false, readErr
		}
		t.Offset += size
		if size > LineLimit {
			err = fmt.Errorf("%s: %w", t.Path, tooLong(size))
		} else if size > 1 {
			emit(line[:size-1])
		}
	}
	return true, err
}

// Lines passes each line of a stream to emit, on the terms of Tail.Read, until it ends.
func Lines(stream io.Reader, emit func(line []byte)) (err error) {
	for lines := bufio.NewReader(stream); ; {
		line, size, readErr := readLine(lines)
		switch {
		case errors.Is(readErr, io.EOF):
			return err
		case readErr != nil:
			return readErr
		case size > LineLimit:
			err = tooLong(size)
		case size > 1:
			emit(line[:size-1])
		}
	}
}

func tooLong(size int64) error {
	return fmt.Errorf("skipped a line of %d bytes, over the limit of %d MiB", size, LineLimit>>20)
}

// readLine measures a line of any length, but keeps no more than LineLimit of it.
func readLine(r *bufio.Reader) (line []byte, size int64, err error) {
	for {
		piece, err := r.ReadSlice('\n')
		if size += int64(len(piece)); size == int64(len(piece)) && err == nil {
			return piece, size, nil
		}
		if size <= LineLimit {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
}
