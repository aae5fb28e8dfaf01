// Package watch reports when files may have changed, with one kernel watcher for any number of topics.
package watch

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// pollInterval is how often a topic is reported as changed while its directory cannot be read.
const pollInterval = time.Second

// verifyAfter is how long after a removal the watched directories are checked. Linux does not report that a
// directory was deleted while a file below it, such as a lock, is open.
const verifyAfter = 100 * time.Millisecond

// Topics is a bit set. The caller defines one bit for each group of paths that it watches.
type Topics uint

// Set watches the paths of each topic. A path is a file, or a directory whose
// entries count as well; it need not exist yet.
type Set struct {
	// C receives when Take has something to return.
	C <-chan struct{}

	changed chan struct{}
	dirs    *Dirs

	mu      sync.Mutex
	wanted  map[Topics][]string
	byPath  map[string]Topics // wanted paths, and the missing directories on the way to them
	byDir   map[string]Topics
	watched map[string]Topics
	inodes  map[string]os.FileInfo // of the watched directories
	poll    *time.Timer
	verify  *time.Timer
	dirty   Topics
	closed  bool
}

// New starts a Set. Close it when done.
func New() *Set {
	changed := make(chan struct{}, 1)
	s := &Set{C: changed, changed: changed, wanted: map[Topics][]string{}, watched: map[string]Topics{}, inodes: map[string]os.FileInfo{}}
	s.verify = time.AfterFunc(verifyAfter, s.dropStaleWatches)
	s.dirs = NewDirs(Native(), s.handle, s.lost)
	return s
}

// Until calls done at once and after each change at path, until it is true or ctx ends.
func Until(ctx context.Context, path string, done func() bool) error {
	s := New()
	defer s.Close()
	for s.Watch(1, path); !done(); s.Take() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.C:
		}
	}
	return nil
}

// Close ends all watches.
func (s *Set) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.dirs.Close()
}

// Watch replaces a topic's paths. Read them after this call, or a change may be missed.
func (s *Set) Watch(topic Topics, paths ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wanted[topic] = paths
	s.updateWatches()
}

// Take returns the topics that have changed since the last call.
func (s *Set) Take() Topics {
	s.mu.Lock()
	defer s.mu.Unlock()
	dirty := s.dirty
	s.dirty = 0
	return dirty
}

// updateWatches watches each path through the nearest directory that exists. A watch on a file itself would end when
// a rename replaced it.
func (s *Set) updateWatches() {
	s.byPath, s.byDir = map[string]Topics{}, map[string]Topics{}
	needed := map[string]Topics{}
	for topic, paths := range s.wanted {
		for _, path := range paths {
			dir := filepath.Clean(path)
			for s.byPath[dir] |= topic; !isDir(dir) && dir != filepath.Dir(dir); s.byPath[dir] |= topic {
				dir = filepath.Dir(dir)
			}
			if needed[dir] |= topic; dir == filepath.Clean(path) {
				s.byDir[dir] |= topic
			}
		}
	}
	for dir := range s.watched {
		if needed[dir] == 0 {
			s.unwatch(dir)
		}
	}
	var unwatched Topics
	grew := false
	for dir, topics := range needed {
		had := s.watched[dir]
		if had == 0 && !s.add(dir) {
			unwatched |= topics
			continue
		}
		s.watched[dir], grew = topics, grew || had == 0
		s.markDirty(topics &^ had) // It may have changed before the watch began.
	}
	s.pollFor(unwatched)
	if grew {
		s.updateWatches() // A directory on the way may have appeared before its parent was watched.
	}
}

func (s *Set) add(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || s.dirs.Add(dir) != nil {
		return false
	}
	s.inodes[dir] = info
	s.verify.Reset(verifyAfter) // It may be the next to go in a deletion that is under way.
	return true
}

func (s *Set) unwatch(dir string) {
	s.dirs.Remove(dir)
	delete(s.watched, dir)
	delete(s.inodes, dir)
}

// dropStaleWatches moves each watch whose directory is no longer at its path.
func (s *Set) dropStaleWatches() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var stale Topics
	for dir, was := range s.inodes {
		if now, _ := os.Stat(dir); !os.SameFile(was, now) {
			stale |= s.watched[dir]
			s.unwatch(dir)
		}
	}
	if stale != 0 && !s.closed {
		s.updateWatches()
		s.markDirty(stale)
	}
}

func (s *Set) pollFor(topics Topics) {
	if s.poll != nil {
		s.poll.Stop()
	}
	if topics != 0 && !s.closed {
		s.poll = time.AfterFunc(pollInterval, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.updateWatches()
			s.markDirty(topics)
		})
	}
}

// lost marks every topic, since events were dropped. Those may have told of directories that came or went.
func (s *Set) lost() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verify.Reset(verifyAfter)
	s.updateWatches()
	s.markDirty(^Topics(0))
}

func (s *Set) handle(event fsnotify.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	topics := s.byPath[event.Name] | s.byDir[filepath.Dir(event.Name)]
	gone := s.watched[event.Name] != 0 && event.Has(fsnotify.Remove|fsnotify.Rename)
	if gone {
		s.unwatch(event.Name)
	}
	if gone || event.Has(fsnotify.Remove) {
		s.verify.Reset(verifyAfter)
	}
	if gone || s.byPath[event.Name] != 0 && event.Has(fsnotify.Create) && isDir(event.Name) {
		s.updateWatches()
	}
	s.markDirty(topics)
}

func (s *Set) markDirty(topics Topics) {
	if topics == 0 {
		return
	}
	s.dirty |= topics
	Nudge(s.changed)
}

// Nudge sends on a channel of capacity one without blocking, so that a burst wakes the receiver once.
func Nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
