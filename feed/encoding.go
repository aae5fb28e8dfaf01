package feed

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"agent-hud/internal/pack"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// Summaries and checkpoints are caches, so they have no versioned format. The
// checksum of each covers the program's build as well: one that is damaged, or
// that another build wrote, is simply not used.

// cacheLimit is far past the checkpoint of the longest session.
const cacheLimit = 64 << 20

var errUnusable = errors.New("damaged, or written by another build")

// writeCache replaces a file through a temporary one in tempDir, so that those who
// watch the file's directory wake once. It never creates tempDir.
func writeCache(path, tempDir string, value any) error {
	file, err := os.CreateTemp(tempDir, ".new-")
	if err != nil {
		return err
	}
	if err = errors.Join(writeWithChecksum(file, value), file.Close()); err == nil {
		_ = os.Mkdir(filepath.Dir(path), store.DirMode)
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// writeWithChecksum makes no copy of the value, since a checkpoint is about as large as all else that a pane holds.
func writeWithChecksum(w io.Writer, value any) error {
	summed := &summingWriter{w, pack.Build()}
	out := bufio.NewWriter(summed)
	if err := errors.Join(pack.Write(out, value), out.Flush()); err != nil {
		return err
	}
	return binary.Write(w, binary.BigEndian, summed.sum)
}

type summingWriter struct {
	to  io.Writer
	sum uint32
}

func (w *summingWriter) Write(p []byte) (int, error) {
	w.sum = crc32.Update(w.sum, crc32.IEEETable, p)
	return w.to.Write(p)
}

func readCache(path string, into any) error {
	raw, err := regular.Read(path, cacheLimit)
	if err != nil {
		return err
	}
	end := len(raw) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(raw[end:]) != crc32.Update(pack.Build(), crc32.IEEETable, raw[:end]) {
		return errUnusable
	}
	return pack.Decode(raw[:end], into)
}
