package watch

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

const (
	// quickPoll is for directories in which any change can be missed, and slowPoll for the rest.
	quickPoll, slowPoll = 200 * time.Millisecond, time.Second
	// restPerWork keeps polling to a thirtieth of the time, however large the tree.
	restPerWork = 30
)

// A listing has a stamp for each name in a directory, and under "" for the directory itself.
type listing map[string]stamp

type stamp struct {
	inode         uint64
	size, changed int64
}

func list(path string) (listing, error) {
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	var stat unix.Stat_t
	fd := int(dir.Fd())
	_ = unix.Fstat(fd, &stat)
	found := listing{"": {inode: stat.Ino}}
	for _, name := range names {
		switch {
		case unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil:
		case stat.Mode&unix.S_IFMT == unix.S_IFREG:
			found[name] = stamp{stat.Ino, stat.Size, stat.Ctim.Nano()}
		default:
			found[name] = stamp{inode: stat.Ino}
		}
	}
	return found, err
}

// report calls changed for each difference between two listings of a directory.
func report(path string, before, now listing, changed func(fsnotify.Event)) {
	for name, was := range before {
		if is, ok := now[name]; !ok || is.inode != was.inode {
			changed(fsnotify.Event{Name: filepath.Join(path, name), Op: fsnotify.Remove})
		}
	}
	for name, is := range now {
		if was, ok := before[name]; !ok || is.inode != was.inode {
			changed(fsnotify.Event{Name: filepath.Join(path, name), Op: fsnotify.Create})
		} else if is != was {
			changed(fsnotify.Event{Name: filepath.Join(path, name), Op: fsnotify.Write})
		}
	}
}

// startPolling covers a gap. With no listing yet, the first poll reports every entry, since any may have been missed.
func (d *Dirs) startPolling(path string, dir *directory, found gap) {
	if found > dir.gap {
		dir.gap, d.polled[path] = found, dir
		d.poll.Reset(quickPoll)
	}
}

func (d *Dirs) pollAll(changed func(fsnotify.Event)) {
	began, rest := time.Now(), slowPoll
	d.mu.Lock()
	for _, path := range d.strays {
		if dir := d.dirs[filepath.Dir(path)]; dir == nil || !dir.watched {
			d.closeEntry(path)
		}
	}
	d.strays = nil
	polled := maps.Clone(d.polled)
	d.mu.Unlock()
	if len(polled) == 0 {
		return
	}
	for path, dir := range polled {
		before := dir.listing
		dir.listing, _ = list(path)
		report(path, before, dir.listing, changed)
	}
	if d.Polled() > 0 {
		rest = quickPoll
	}
	d.poll.Reset(max(rest, restPerWork*time.Since(began)))
}

// Polled counts the directories in which a change may show only at the next poll.
func (d *Dirs) Polled() (count int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, dir := range d.polled {
		if dir.gap == anything {
			count++
		}
	}
	return count
}
