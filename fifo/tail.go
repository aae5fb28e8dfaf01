package fifo

import (
	"bufio"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"agent-hud/internal/regular"
)

const (
	readBuffer = 128 << 10
	// checkedBytes is how much text a Position's checksum covers.
	checkedBytes = 4 << 10
)

// readers spares a long file, which is read in many steps, a new buffer for each.
var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, readBuffer) }}

// ErrRewritten means that a file no longer starts with what was read from it.
var ErrRewritten = errors.New("the file was rewritten")

// Tail reads the lines that a file gains. The file may be missing.
type Tail struct {
	Path string
	Position
}

// Position is how far a file has been read, with enough about the file to
// notice a rewrite. Another process can go on from it.
type Position struct {
	Offset int64
	Inode  uint64
	// Checksum covers the text just before ChecksumEnd.
	Checksum    uint32
	ChecksumEnd int64
	// Size and ModTime are the file's when it was last read to its end.
	Size, ModTime int64
}

// Read passes each new, complete, non-empty line to emit, which must not keep
// it. After about budget bytes it stops and reports that there is more. If the
// file was rewritten it emits nothing and returns ErrRewritten; the next Read
// starts from the top.
func (t *Tail) Read(budget int64, emit func(line []byte)) (more bool, err error) {
	info, err := os.Stat(t.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a regular file", t.Path)
	case inode(info) == t.Inode && info.Size() == t.Size && info.ModTime().UnixNano() == t.ModTime:
		return false, nil
	}
	file, _, err := regular.Open(t.Path, os.O_RDONLY)
	if err != nil {
		return false, err
	}
	defer file.Close()
	if info, err = file.Stat(); err != nil {
		return false, err
	}
	if t.Offset > 0 && !t.continuesIn(file, info) {
		t.Position = Position{}
		return true, ErrRewritten
	}

	lines := readers.Get().(*bufio.Reader)
	defer readers.Put(lines)
	lines.Reset(io.NewSectionReader(file, t.Offset, info.Size()-t.Offset))
	more, err = t.readLines(file, lines, budget, emit)
	t.Position = Position{Offset: t.Offset, Inode: inode(info), Checksum: checksum(file, t.Offset), ChecksumEnd: t.Offset}
	if !more && err == nil {
		t.Size, t.ModTime = info.Size(), info.ModTime().UnixNano()
	}
	return more, err
}

func (t *Tail) readLines(file io.ReaderAt, lines *bufio.Reader, budget int64, emit func(line []byte)) (more bool, err error) {
	for start := t.Offset; t.Offset-start < budget; {
		line, size, readErr := readLine(lines, 0)
		// A long line is measured first, so that one that is unfinished or over the limit takes no memory.
		if readErr == nil && line == nil && size <= LineLimit {
			line = make([]byte, size)
			_, readErr = file.ReadAt(line, t.Offset)
		}
		if errors.Is(readErr, io.EOF) {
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

// continuesIn reports whether the file has only been appended to.
func (p Position) continuesIn(file *os.File, info fs.FileInfo) bool {
	changedInPlace := info.Size() == p.Size && info.ModTime().UnixNano() != p.ModTime
	return inode(info) == p.Inode && info.Size() >= p.Offset && !changedInPlace && checksum(file, p.ChecksumEnd) == p.Checksum
}

func checksum(file *os.File, end int64) uint32 {
	text := make([]byte, min(end, checkedBytes))
	n, _ := file.ReadAt(text, end-int64(len(text)))
	sum := fnv.New32a() // Not CRC-32, whose package every hook would have to initialize.
	_, _ = sum.Write(text[:n])
	return sum.Sum32()
}

func inode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
