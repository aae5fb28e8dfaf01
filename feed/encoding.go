package feed

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"agent-hud/internal/pack"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// Summaries and checkpoints are caches, so they have no versioned format. A file is a row of parts, so that a reader
// decodes only those that it needs. Each part follows its size and its checksum. The checksum covers the program's
// build as well: a part that is damaged, or that another build wrote, is simply not used.

const (
	headerSize = 8
	// partLimit is far past the state of the longest session.
	partLimit = 64 << 20
)

var errUnusable = errors.New("damaged, or written by another build")

// writeCache replaces a file through a temporary one in tempDir, so that those who
// watch the file's directory wake once. It never creates tempDir.
func writeCache(path, tempDir string, parts ...any) error {
	file, err := os.CreateTemp(tempDir, ".new-")
	if err != nil {
		return err
	}
	if err = errors.Join(writeParts(file, parts), file.Close()); err == nil {
		_ = os.Mkdir(filepath.Dir(path), store.DirMode)
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// writeParts makes no copy of the values, since a session's state is about as large as all else that a pane holds.
func writeParts(file io.WriterAt, parts []any) error {
	var at int64
	for _, part := range parts {
		summed := &summingWriter{to: io.NewOffsetWriter(file, at+headerSize), sum: pack.Build()}
		out := bufio.NewWriter(summed)
		if err := errors.Join(pack.Write(out, part), out.Flush()); err != nil {
			return err
		}
		header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, summed.size), summed.sum)
		if _, err := file.WriteAt(header, at); err != nil {
			return err
		}
		at += headerSize + int64(summed.size)
	}
	return nil
}

type summingWriter struct {
	to        io.Writer
	size, sum uint32
}

func (w *summingWriter) Write(p []byte) (int, error) {
	w.size, w.sum = w.size+uint32(len(p)), crc32.Update(w.sum, crc32.IEEETable, p)
	return w.to.Write(p)
}

// readBuffers spares a list of sessions new memory for each.
var readBuffers = sync.Pool{New: func() any { return new([]byte) }}

// readCache decodes the first parts of a file, and skips each that is given as nil.
func readCache(path string, parts ...any) error {
	file, fileSize, err := regular.Open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	buffer := readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	var at int64
	for _, part := range parts {
		var header [headerSize]byte
		if _, err := file.ReadAt(header[:], at); err != nil {
			return err
		}
		size, sum := int64(binary.BigEndian.Uint32(header[:])), binary.BigEndian.Uint32(header[4:])
		if at += headerSize + size; size > partLimit || at > fileSize {
			return errUnusable
		} else if part == nil {
			continue
		}
		*buffer = slices.Grow((*buffer)[:0], int(size))
		raw := (*buffer)[:size]
		if _, err := file.ReadAt(raw, at-size); err != nil || sum != crc32.Update(pack.Build(), crc32.IEEETable, raw) {
			return errUnusable
		}
		if err := pack.Decode(raw, part); err != nil {
			return err
		}
	}
	return nil
}
