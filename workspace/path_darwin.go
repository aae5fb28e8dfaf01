package workspace

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// spelling asks the kernel for a directory's name. If it cannot tell, the name stays as it is.
func spelling(dir string) string {
	fd, err := unix.Open(dir, unix.O_EVTONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return dir
	}
	defer unix.Close(fd)
	// The address travels as an integer, so the buffer must not move.
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner
	pinner.Pin(name)
	defer pinner.Unpin()
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name)))); err != nil {
		return dir
	}
	return unix.ByteSliceToString(name[:])
}
