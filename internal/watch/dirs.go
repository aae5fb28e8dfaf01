package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Dirs reports changes to the entries of directories. It polls those that the kernel cannot watch, or not within the
// budget. A change may be reported more than once.
type Dirs struct {
	kernel  Kernel
	watcher *fsnotify.Watcher // nil if the kernel's limit was reached
	done    chan struct{}
	poll    *time.Timer

	mu     sync.Mutex
	dirs   map[string]*directory
	polled map[string]*directory
	// strays are entries that fsnotify opened after their directory was given up.
	strays []string
	// exhausted means that the system has run out of watches.
	exhausted, closed bool
}

type directory struct {
	watched bool
	// open has the paths that kqueue holds a descriptor for, the directory's own among them.
	open map[string]bool
	gap  gap
	// listing is from the latest poll.
	listing listing
}

// NewDirs starts a Dirs. One goroutine calls changed with each event, and lost when events were dropped.
func NewDirs(kernel Kernel, changed func(fsnotify.Event), lost func()) *Dirs {
	d := &Dirs{
		kernel: kernel, done: make(chan struct{}), poll: time.NewTimer(slowPoll),
		dirs: map[string]*directory{}, polled: map[string]*directory{},
	}
	d.poll.Stop()
	var err error
	d.watcher, err = fsnotify.NewWatcher()
	d.exhausted = err != nil
	go d.listen(changed, lost)
	return d
}

// Add follows a directory. It fails if that is missing or cannot be read.
func (d *Dirs) Add(path string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return fs.ErrClosed
	} else if d.dirs[path] != nil {
		return nil
	}
	dir := &directory{}
	found, err := d.watch(path, dir)
	if err == nil && found != noGap {
		if dir.listing, err = list(path); err == nil {
			d.startPolling(path, dir, found)
		}
	}
	if err != nil {
		d.release(path, dir)
		return err
	}
	d.dirs[path] = dir
	return nil
}

// watch gives a directory to the kernel if it can, and returns what is left to polling.
func (d *Dirs) watch(path string, dir *directory) (found gap, err error) {
	if d.exhausted {
		return anything, nil
	}
	if d.kernel.OpensEntries {
		if found, err = d.reserve(path, dir); err != nil || found == anything {
			return found, err
		}
	}
	dir.watched = true
	if err = d.watcher.Add(path); err == nil {
		return found, nil
	}
	d.release(path, dir)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && isDir(path) {
		// Watches have run out. The user's other programs need them more.
		d.exhausted = true
		for path, dir := range d.dirs {
			d.release(path, dir)
			d.startPolling(path, dir, anything)
		}
	}
	return anything, nil // If the directory is at fault, its listing says so.
}

// reserve takes a directory's descriptors from the budget, unless it is to be left to polling.
func (d *Dirs) reserve(path string, dir *directory) (found gap, err error) {
	if _, err := os.Readlink(path); err == nil {
		return anything, nil // fsnotify files such a watch under the target's name, and may never start or end it.
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return noGap, err
	}
	open := map[string]bool{path: true}
	for _, entry := range entries {
		name := filepath.Join(path, entry.Name())
		open[name], found = true, max(found, gapFrom(name, entry.Type()))
	}
	if found == anything || !d.kernel.take(len(open)) {
		return anything, nil
	}
	dir.open = open
	return found, nil
}

// release takes a directory back from the kernel.
func (d *Dirs) release(path string, dir *directory) {
	if !dir.watched {
		return
	}
	dir.watched = false
	_ = d.watcher.Remove(path)
	if dir.open != nil {
		for name := range dir.open {
			d.closeEntry(name) // fsnotify keeps those of a directory that was renamed.
		}
		d.kernel.give(len(dir.open))
		dir.open = nil
	}
}

func (d *Dirs) closeEntry(path string) {
	if dir := d.dirs[path]; dir == nil || !dir.watched {
		_ = d.watcher.Remove(path)
	}
}

// Remove stops following a directory.
func (d *Dirs) Remove(path string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if dir := d.dirs[path]; dir != nil {
		d.release(path, dir)
		delete(d.dirs, path)
		delete(d.polled, path)
	}
}

// Len is how many directories are followed.
func (d *Dirs) Len() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.dirs)
}

// Close stops following all directories.
func (d *Dirs) Close() {
	d.mu.Lock()
	if d.closed {
		d.mu.Unlock()
		return
	}
	for _, dir := range d.dirs {
		if dir.open != nil {
			d.kernel.give(len(dir.open))
		}
	}
	d.closed, d.dirs, d.polled = true, nil, nil
	d.mu.Unlock()
	if close(d.done); d.watcher != nil {
		_ = d.watcher.Close()
	}
}

func (d *Dirs) listen(changed func(fsnotify.Event), lost func()) {
	var events <-chan fsnotify.Event
	var errs <-chan error
	if d.watcher != nil {
		events, errs = d.watcher.Events, d.watcher.Errors
	}
	for {
		select {
		case <-d.done:
			return
		case event, open := <-events:
			if !open {
				return
			}
			if d.kernel.OpensEntries {
				d.account(event)
			}
			changed(event)
		case _, open := <-errs:
			if !open {
				return
			}
			lost()
		case <-d.poll.C:
			d.pollAll(changed)
		}
	}
}

// account keeps the budget and the gaps true as entries come and go.
func (d *Dirs) account(event fsnotify.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	path := filepath.Dir(event.Name)
	dir := d.dirs[path]
	if dir == nil || !dir.watched {
		if event.Has(fsnotify.Create) {
			if d.strays = append(d.strays, event.Name); len(d.strays) == 1 {
				d.poll.Reset(quickPoll)
			}
		}
		return
	}
	info, err := os.Lstat(event.Name)
	switch {
	case err != nil && dir.open[event.Name]:
		delete(dir.open, event.Name)
		d.kernel.give(1)
	case err != nil:
	case dir.open[event.Name] || d.kernel.take(1):
		dir.open[event.Name] = true
		d.startPolling(path, dir, gapFrom(event.Name, info.Mode()))
	default:
		d.release(path, dir)
		d.strays = append(d.strays, event.Name)
		d.startPolling(path, dir, anything)
	}
}
