package watch

import (
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// Descriptors is the most that one process spends on watches. They come from a table that the agent needs too.
const Descriptors = 4096

// Kernel says what a watch costs on one system.
type Kernel struct {
	// OpensEntries means kqueue, which holds a descriptor for each entry of a watched directory.
	OpensEntries bool
	// free is what is left of the budget of descriptors. Copies share it.
	free *atomic.Int64
}

// Kqueue is the kernel of macOS, with a budget of descriptors.
func Kqueue(budget int) Kernel {
	k := Kernel{OpensEntries: true, free: new(atomic.Int64)}
	k.give(budget)
	return k
}

var system = runtime.GOOS

// Native is the kernel that this process runs on.
var Native = sync.OnceValue(func() Kernel {
	if system == "linux" {
		return Kernel{}
	}
	limit := unix.Rlimit{Cur: 2 * Descriptors}
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	return Kqueue(int(min(Descriptors, limit.Cur/2)))
})

func (k Kernel) take(descriptors int) bool {
	if k.free.Add(-int64(descriptors)) < 0 {
		k.give(descriptors)
		return false
	}
	return true
}

func (k Kernel) give(descriptors int) { k.free.Add(int64(descriptors)) }

// A gap is what kqueue leaves unreported in a directory. A greater one includes the lesser.
type gap int

const (
	noGap gap = iota
	// removals are those of pipes and sockets, which it does not open.
	removals
	// anything follows an entry that cannot be opened, such as a dangling link: fsnotify stops reading the directory there.
	anything
)

// gapFrom is the gap that one entry causes.
func gapFrom(path string, kind fs.FileMode) gap {
	if kind&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return removals
	}
	if kind&fs.ModeSymlink != 0 {
		// To open a link to a pipe would block.
		if target, err := os.Stat(path); err != nil || !target.IsDir() && !target.Mode().IsRegular() {
			return anything
		}
	}
	if err := unix.Access(path, unix.R_OK); os.IsPermission(err) {
		return anything
	}
	return noGap
}
