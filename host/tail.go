package host

import (
	"bytes"
	"os"

	"agent-hud/internal/regular"
)

// LastLines returns the lines in the last size bytes of a file. The first may lack its start.
func LastLines(path string, size int64) [][]byte {
	file, whole, err := regular.Open(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(size, whole))
	n, _ := file.ReadAt(end, whole-int64(len(end)))
	return bytes.Split(end[:n], []byte("\n"))
}

// FirstLine returns a file's first line, or as much of it as lies in the first size bytes.
func FirstLine(path string, size int64) []byte {
	file, whole, err := regular.Open(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, min(size, whole))
	n, _ := file.ReadAt(start, 0)
	line, _, _ := bytes.Cut(start[:n], []byte("\n"))
	return line
}
