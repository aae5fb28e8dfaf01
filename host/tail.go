package host

import (
	"bytes"
	"os"
)

// LastLines returns the lines in the last size bytes of a file. The first may lack its start.
func LastLines(path string, size int64) [][]byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(size, info.Size()))
	n, _ := file.ReadAt(end, info.Size()-int64(len(end)))
	return bytes.Split(end[:n], []byte("\n"))
}
