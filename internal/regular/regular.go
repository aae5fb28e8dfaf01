// Package regular opens and reads regular files only. Any path may turn out to be a pipe, a device
// or a huge file, and none of those may hold us up.
package regular

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// These come inside an *fs.PathError.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
)

// Open is os.OpenFile for a regular file, and gives its size too. A file that it creates is private.
// It leaves out the poller, which takes time to set up and is of no use here.
func Open(path string, flags int) (file *os.File, size int64, err error) {
	fd, size, err := open(path, flags)
	if err != nil {
		return nil, 0, err
	}
	if _, err := unix.FcntlInt(uintptr(fd), syscall.F_SETFL, flags); err != nil { // or NewFile would set up the poller
		_ = syscall.Close(fd)
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), size, nil
}

func open(path string, flags int) (fd int, size int64, err error) {
	var stat syscall.Stat_t
	// Merely opening a device can set it off.
	if err := syscall.Stat(path, &stat); err == nil && !isRegular(&stat) || errors.Is(err, syscall.ENOENT) && flags&os.O_CREATE == 0 {
		return 0, 0, &fs.PathError{Op: "open", Path: path, Err: cmp.Or(err, ErrNotRegular)}
	}
	// A pipe may have taken the file's place since.
	fd, err = syscall.Open(path, flags|syscall.O_NONBLOCK|syscall.O_NOCTTY|syscall.O_CLOEXEC, 0o600)
	if errors.Is(err, syscall.EINTR) {
		return open(path, flags)
	} else if err != nil {
		return 0, 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	if err := syscall.Fstat(fd, &stat); err != nil || !isRegular(&stat) {
		_ = syscall.Close(fd)
		return 0, 0, &fs.PathError{Op: "open", Path: path, Err: cmp.Or(err, ErrNotRegular)}
	}
	return fd, stat.Size, nil
}

func isRegular(stat *syscall.Stat_t) bool { return stat.Mode&syscall.S_IFMT == syscall.S_IFREG }

// Read returns the content of a regular file of at most limit bytes. It stops at the size that the
// file had when it was opened, since one in /proc has size 0 and may never end.
func Read(path string, limit int64) ([]byte, error) {
	fd, size, err := open(path, os.O_RDONLY) // For a small record, an os.File costs as much as the rest.
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	if size > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)}
	}
	content := make([]byte, 0, size)
	for len(content) < cap(content) {
		switch n, err := syscall.Read(fd, content[len(content):cap(content)]); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		case n == 0:
			return content, nil
		default:
			content = content[:len(content)+n]
		}
	}
	return content, nil
}

// Refused reports whether err is about the file's kind or size.
func Refused(err error) bool { return errors.Is(err, ErrNotRegular) || errors.Is(err, ErrTooLarge) }

// Holds reports whether the file has exactly this content.
func Holds(path string, content []byte) bool {
	old, err := Read(path, int64(len(content)))
	return err == nil && string(old) == string(content)
}

// Exists reports whether path leads to anything. A dangling link does not.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
