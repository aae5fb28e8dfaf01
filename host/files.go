package host

import (
	"bytes"
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"agent-hud/internal/regular"
	"agent-hud/workspace"
)

// Stamp returns a number that changes whenever a file does, or 0 if there is no such file.
// The stamp of several files is the sum of theirs.
func Stamp(path string) uint64 { return stampAt(unix.AT_FDCWD, path) }

// StampIn is Stamp for a file in an open directory. For thousands of files that is quicker than following whole paths.
func StampIn(dir *os.File, name string) uint64 { return stampAt(int(dir.Fd()), name) }

func stampAt(dir int, path string) uint64 {
	var stat unix.Stat_t
	err := unix.Fstatat(dir, path, &stat, 0)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(dir, path, &stat, 0)
	}
	if err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return 0
	}
	var space [160]byte
	facts := strconv.AppendInt(append(space[:0], filepath.Base(path)...), stat.Size, 36)
	return Hash(strconv.AppendInt(append(facts, ' '), stat.Mtim.Nano(), 36))
}

// Hash is what a Progress keeps in place of a text, since it must not hold the text itself.
func Hash(text []byte) uint64 {
	sum := fnv.New64a()
	_, _ = sum.Write(text)
	return sum.Sum64()
}

// RealDir returns the one spelling of a directory: absolute, and with no symbolic link.
func RealDir(dir string) string { return workspace.RealDir(dir) }

// ListDir is os.ReadDir, for which a missing directory is an empty one.
func ListDir(dir string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if os.IsNotExist(err) {
		return nil, nil
	}
	return entries, err
}

// IsDir reports whether an entry of dir is a directory, or a link to one.
func IsDir(dir string, entry os.DirEntry) bool {
	if entry.Type() != os.ModeSymlink {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err == nil && info.IsDir()
}

// EntryExists reports whether there is anything at path. Unlike regular.Exists, it counts a broken link.
func EntryExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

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
	line, _, _ := bytes.Cut(FirstBytes(path, size), []byte("\n"))
	return line
}

// FirstBytes returns at most size bytes from the start of a file, and nil if it cannot be read.
func FirstBytes(path string, size int64) []byte {
	file, whole, err := regular.Open(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, min(size, whole))
	n, _ := file.ReadAt(start, 0)
	return start[:n]
}
