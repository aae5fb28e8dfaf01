package fifo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// LineLimit is the longest line that is delivered. A longer one is skipped and reported.
const LineLimit = 64 << 20

// Lines passes each line of a stream to emit, on the terms of Tail.Read, until it ends.
func Lines(stream io.Reader, emit func(line []byte)) (err error) {
	for lines := bufio.NewReader(stream); ; {
		line, size, readErr := readLine(lines, LineLimit)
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

// ErrLineTooLong reports a line that was skipped. Those after it are still delivered.
var ErrLineTooLong = errors.New("over the limit of 64 MiB")

func tooLong(size int64) error {
	return fmt.Errorf("skipped a line of %d bytes, %w", size, ErrLineTooLong)
}

// readLine measures a line of any length, but copies no more than keep bytes of it.
// A line that fits in the buffer needs no copy, and is returned whole.
func readLine(r *bufio.Reader, keep int64) (line []byte, size int64, err error) {
	for {
		piece, err := r.ReadSlice('\n')
		if size += int64(len(piece)); size == int64(len(piece)) && err == nil {
			return piece, size, nil
		}
		if size <= keep {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
}
