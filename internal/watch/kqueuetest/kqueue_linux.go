// Package kqueuetest imitates, over inotify, the part of kqueue that fsnotify uses. With it run.sh tests the logic of
// fsnotify's macOS code on Linux. It says nothing about Apple's kernel.
package kqueuetest

import (
	"encoding/binary"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// The filters, flags and notes. run.sh gives them these names in fsnotify's source.
const (
	FilterREAD  = -1
	FilterVNODE = -4

	FlagADD     = 0x1
	FlagDELETE  = 0x2
	FlagENABLE  = 0x4
	FlagONESHOT = 0x10
	FlagCLEAR   = 0x20

	NoteDELETE = 0x1
	NoteWRITE  = 0x2
	NoteATTRIB = 0x8
	NoteRENAME = 0x20
)

const (
	entryChanges = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE
	allChanges   = entryChanges | unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_MOVE_SELF
)

// Event is a struct kevent.
type Event struct {
	Ident, Filter, Flags int
	Fflags               uint32
}

type queue struct {
	mu    sync.Mutex
	pipe  int
	files map[int]*file // by descriptor
}

type file struct {
	watch           int
	wanted, pending uint32
}

var queues sync.Map

// Kqueue opens a queue.
func Kqueue() (int, error) {
	kq, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	queues.Store(kq, &queue{files: map[int]*file{}})
	return kq, err
}

// SetKevent fills in a change.
func SetKevent(e *Event, fd, filter, flags int) { *e = Event{Ident: fd, Filter: filter, Flags: flags} }

// Kevent applies changes and, if there is room for events, waits for one.
func Kevent(kq int, changes, events []Event, _ *unix.Timespec) (int, error) {
	stored, _ := queues.Load(kq)
	q := stored.(*queue)
	for _, change := range changes {
		if err := q.apply(kq, change); err != nil {
			return -1, err
		}
	}
	for len(events) > 0 {
		if q.next(kq, &events[0]) {
			return 1, nil
		}
		ready := []unix.PollFd{{Fd: int32(kq), Events: unix.POLLIN}, {Fd: int32(q.pipe), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); err != nil {
			return -1, err
		} else if ready[1].Revents != 0 {
			events[0] = Event{Ident: q.pipe, Filter: FilterREAD}
			return 1, nil
		}
	}
	return 0, nil
}

func (q *queue) apply(kq int, change Event) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.drain(kq) // A new watch must not get what happened before it.
	switch known := q.files[change.Ident]; {
	case change.Filter == FilterREAD:
		q.pipe = change.Ident
	case change.Flags&FlagDELETE != 0:
		delete(q.files, change.Ident)
	case known != nil:
		known.wanted = change.Fflags
	default:
		watch, err := unix.InotifyAddWatch(kq, pathOf(change.Ident), allChanges)
		if err != nil {
			return err
		}
		// Only its parent hears that an open directory was removed.
		_, _ = unix.InotifyAddWatch(kq, pathOf(change.Ident)+"/..", unix.IN_DELETE|unix.IN_MOVED_TO|unix.IN_MASK_ADD)
		q.files[change.Ident] = &file{watch: watch, wanted: change.Fflags}
	}
	return nil
}

func (q *queue) next(kq int, event *Event) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.drain(kq)
	for fd, f := range q.files {
		if f.pending != 0 {
			*event, f.pending = Event{Ident: fd, Filter: FilterVNODE, Fflags: f.pending}, 0
			return true
		}
	}
	return false
}

// drain turns inotify's events into notes, which add up until they are read, as kqueue's do.
func (q *queue) drain(kq int) {
	var buffer [8192]byte
	for n, _ := unix.Read(kq, buffer[:]); n > 0; n, _ = unix.Read(kq, buffer[:]) {
		for rest := buffer[:n]; len(rest) > 0; {
			watch, mask, name := binary.NativeEndian.Uint32(rest), binary.NativeEndian.Uint32(rest[4:]), binary.NativeEndian.Uint32(rest[12:])
			rest = rest[unix.SizeofInotifyEvent+name:]
			for fd, f := range q.files {
				f.pending |= f.wanted & note(fd, mask, f.watch == int(watch), name > 0)
			}
		}
	}
}

// note is what an event means for one descriptor. It came from that file's own watch or not, and names an entry or not.
func note(fd int, mask uint32, own, named bool) uint32 {
	dirRemoved := mask&unix.IN_ISDIR != 0 && mask&(unix.IN_DELETE|unix.IN_MOVED_TO) != 0
	switch self := own && !named; {
	case (dirRemoved || self && mask&unix.IN_ATTRIB != 0) && unlinked(fd):
		return NoteDELETE
	case own && mask&entryChanges != 0, self && mask&unix.IN_MODIFY != 0:
		return NoteWRITE
	case self && mask&unix.IN_ATTRIB != 0:
		return NoteATTRIB
	case self && mask&unix.IN_MOVE_SELF != 0:
		return NoteRENAME
	}
	return 0
}

func unlinked(fd int) bool {
	target, _ := os.Readlink(pathOf(fd))
	return strings.HasSuffix(target, " (deleted)")
}

func pathOf(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }
